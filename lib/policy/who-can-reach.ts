import type { Exposure } from './coverage/types';
import { groupRulesOf } from './evaluator';
import type { Filter } from './filter';
import { groupBy } from './group-by';
import { type Above, fateOf, isConcealed, type Share, widestOf } from './operator/shares';
import { parsePorts } from './parse-ports';
import { quoted } from './parsed';
import { formatRanges, type PortSet, portSet } from './port-set';
import { parsePrefix, type Prefix } from './prefix';
import { type PortProtocol, portProtocol, SCTP, TCP, UDP } from './protocol';
import { remembered } from './remembered';
import type { Remote } from './rule';
import { publicAmong } from './sensitive';
import { addressSet, wholeFamily } from './sets/address-set';
import { holdsAll, uniteEdges } from './sets/edges';
import { portsIn, servicesOnPorts, type ServiceSet } from './sets/service-set';
import type { TrafficBlock } from './sets/traffic-set';

export type QuestionField = 'ports' | 'protocol' | 'source';

export interface Question {
  readonly ports: PortSet;
  readonly protocols: readonly number[];
  readonly source?: Prefix;
}

export type ReadQuestion =
  | { question: Question; problem?: undefined }
  | { question?: undefined; problem: { field: QuestionField; message: string } };

/** An ingress rule that admits some of what was asked about. */
export interface Match extends Pick<Share, 'rule' | 'remote' | 'within' | 'except'> {
  readonly protocols: readonly PortProtocol[];
  /** Those of the ports asked about that it admits. */
  readonly ports: PortSet;
  readonly exposure: Exposure;
  /** How much of the source asked about it admits. Unknown: its addresses are another project's. */
  readonly sourceMatch: 'all' | 'part' | 'unknown';
}

const WITH_PORTS = [TCP, UDP, SCTP];

/** Without a protocol it asks about all three: a service's usual one says nothing of the rules. */
export function readQuestion(typed: Readonly<Record<QuestionField, string>>): ReadQuestion {
  const refuse = (field: QuestionField, message: string): ReadQuestion => ({
    problem: { field, message },
  });
  const ports = parsePorts(typed.ports);
  if (!ports.ok) return refuse('ports', ports.message);

  const marked = ports.value.protocol;
  const chosen = typed.protocol.trim().toLowerCase() || marked;
  const protocols = WITH_PORTS.filter((number) => !chosen || portProtocol(number) === chosen);
  if (protocols.length === 0) {
    return refuse('protocol', `${quoted(typed.protocol)} has no ports. Choose tcp, udp or sctp.`);
  }
  if (marked && marked !== chosen) {
    return refuse('protocol', `The ports say ${marked}, but the protocol is ${chosen}.`);
  }

  const address = typed.source.trim();
  const source = address ? parsePrefix(address) : undefined;
  if (address && !source) {
    return refuse(
      'source',
      `${quoted(address)} is not an address or a prefix such as 192.0.2.0/24.`,
    );
  }
  return { question: { ports: portSet(ports.value.ranges), protocols, source } };
}

/** The addresses of `concealed` groups have no bearing on the answer, so asking cannot reveal them. */
export function matchesOf(
  filter: Omit<Filter, 'portSecurity'> & { readonly portSecurity?: boolean },
  question: Question,
  concealed: ReadonlySet<string>,
): Match[] {
  const { operatorRules = [], rules, portSecurity = true } = filter;
  const above = { ...filter, concealed };
  const { source } = question;
  const wanted = blockOf(question);
  const portsByProtocol = remembered((services: ServiceSet) =>
    question.protocols
      .map((protocol) => ({ protocol, ports: portsIn(services, protocol) }))
      .filter(({ ports }) => ports.length > 0),
  );

  function matchOf(share: Share): Match[] {
    const { rule, within, except } = share;
    const isHidden = (remote: Remote): boolean => isConcealed(remote, above);
    const limits = [within ?? [], except].flat();
    const whole = widestOf({ remote: share.remote, family: rule.family }, above);
    const isAll = limits.length === 0 && (!source || holdsAll(share.addresses, wanted.addresses));
    const isUnknown = !!source && [share, ...limits].some(({ remote }) => isHidden(remote));
    const reach = publicAmong(whole).length > 0 ? 'public' : 'private';
    const open = portsByProtocol(share.services);
    // Only an operator's rule can leave a rule with other ports in one protocol than in the next.
    return [
      ...groupBy(open, ({ ports }) => (open.length > 1 ? formatRanges(ports) : '')).values(),
    ].map((same) => ({
      rule,
      remote: share.remote,
      within,
      except,
      ports: same[0].ports,
      protocols: same.flatMap(({ protocol }) => portProtocol(protocol) ?? []),
      exposure: isHidden(share.remote) || share.remote.kind === 'group' ? 'group' : reach,
      sourceMatch: isUnknown ? 'unknown' : isAll ? 'all' : 'part',
    }));
  }
  return [
    ...operatorRules.filter(({ action }) => action === 'allow'),
    ...groupRulesOf({ rules, portSecurity }),
  ]
    .filter(({ direction }) => direction === 'ingress')
    .flatMap((rule) => fateOf(rule, above, wanted).shares.flatMap(matchOf));
}

/** Whether an interface that needs no rule gets all that was asked about. */
export function isAllUndenied(above: Above, question: Question): boolean {
  return groupRulesOf({ rules: [], portSecurity: false }).every(
    (rule) =>
      rule.direction !== 'ingress' || fateOf(rule, above, blockOf(question)).overrides.length === 0,
  );
}

const blockOf = remembered(({ ports, protocols, source }: Question): TrafficBlock => ({
  addresses: addressSet(source ? [source] : [wholeFamily(4), wholeFamily(6)]),
  services: uniteEdges(protocols.map((protocol) => servicesOnPorts(ports, protocol))),
}));

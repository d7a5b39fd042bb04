import type { Exposure } from './coverage/types';
import { type Allowance, allowancesOf } from './evaluator';
import { type Filter, remoteAddresses, widened } from './filter';
import { groupBy } from './group-by';
import { parsePorts } from './parse-ports';
import { quoted } from './parsed';
import { formatRanges, type PortSet, portSet } from './port-set';
import { parsePrefix, type Prefix } from './prefix';
import { type PortProtocol, portProtocol, SCTP, TCP, UDP } from './protocol';
import { remembered } from './remembered';
import type { Rule } from './rule';
import { publicAmong } from './sensitive';
import { addressSet, wholeFamily } from './sets/address-set';
import { clipBlocks } from './sets/blocks';
import { holdsAll, uniteEdges } from './sets/edges';
import { portsIn, servicesOnPorts, type ServiceSet } from './sets/service-set';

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
export interface Match {
  readonly rule: Rule;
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
  filter: Omit<Filter, 'portSecurity'>,
  { ports: asked, protocols: askedProtocols, source }: Question,
  concealed: ReadonlySet<string>,
): Match[] {
  const addresses = widened(filter.addresses, concealed);
  const wanted = {
    addresses: addressSet(source ? [source] : [wholeFamily(4), wholeFamily(6)]),
    services: uniteEdges(askedProtocols.map((protocol) => servicesOnPorts(asked, protocol))),
  };
  const portsByProtocol = remembered((services: ServiceSet) =>
    askedProtocols
      .map((protocol) => ({ protocol, ports: portsIn(services, protocol) }))
      .filter(({ ports }) => ports.length > 0),
  );

  function matchOf(allowances: [Allowance, ...Allowance[]]): Match[] {
    const [{ rule }] = allowances;
    const { remote, family } = rule;
    const blocks = clipBlocks(allowances, wanted);
    if (blocks.length === 0) return [];
    const open = portsByProtocol(uniteEdges(blocks.map(({ services }) => services)));
    const reached = uniteEdges(blocks.map((block) => block.addresses));
    const whole = remoteAddresses(remote, family, addresses);
    const isConcealed = 'id' in remote && concealed.has(remote.id);
    const isAll = holdsAll(reached, source ? wanted.addresses : whole);
    const reach = publicAmong(whole).length > 0 ? 'public' : 'private';
    // Only an operator's rule can leave a rule with other ports in one protocol than in the next.
    return [
      ...groupBy(open, ({ ports }) => (open.length > 1 ? formatRanges(ports) : '')).values(),
    ].map((same) => ({
      rule,
      ports: same[0].ports,
      protocols: same.flatMap(({ protocol }) => portProtocol(protocol) ?? []),
      exposure: isConcealed || remote.kind === 'group' ? 'group' : reach,
      sourceMatch: isConcealed && source ? 'unknown' : isAll ? 'all' : 'part',
    }));
  }
  const allowances = allowancesOf({ ...filter, addresses, portSecurity: true }, 'ingress');
  return [...groupBy(allowances, ({ rule }) => rule).values()].flatMap(matchOf);
}

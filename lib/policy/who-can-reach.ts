import type { Exposure } from './coverage/types';
import { type Filter, remotePrefixes } from './filter';
import { parsePorts } from './parse-ports';
import { quoted } from './parsed';
import { intersect, type PortSet, portSet } from './port-set';
import { isPrivate, parsePrefix, type Prefix } from './prefix';
import { type PortProtocol, portProtocol, SCTP, TCP, UDP } from './protocol';
import type { Rule } from './rule';
import { addressSet } from './sets/address-set';
import { combineEdges, holdsAll, INTERSECTION } from './sets/edges';
import { portsIn, servicesOf } from './sets/service-set';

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
  { rules, addresses }: Pick<Filter, 'rules' | 'addresses'>,
  { ports: asked, protocols: askedProtocols, source }: Question,
  concealed: ReadonlySet<string>,
): Match[] {
  return rules.flatMap((rule): Match[] => {
    const { remote, family } = rule;
    if (rule.direction !== 'ingress' || (source && source.family !== family)) return [];
    const numbers = askedProtocols.filter((number) => (rule.protocol ?? number) === number);
    const [protocol] = numbers;
    if (protocol === undefined) return [];
    const ports = intersect(portsIn(servicesOf(rule), protocol), asked);
    if (ports.length === 0) return [];

    const found = {
      rule,
      ports,
      protocols: numbers.flatMap((number) => portProtocol(number) ?? []),
    };
    if ('id' in remote && concealed.has(remote.id)) {
      return [{ ...found, exposure: 'group', sourceMatch: source ? 'unknown' : 'all' }];
    }
    const prefixes = remotePrefixes(remote, family, addresses);
    const admitted = addressSet(prefixes);
    const wanted = source ? addressSet([source]) : admitted;
    if (combineEdges(admitted, wanted, INTERSECTION).length === 0) return [];
    const reach = prefixes.every(isPrivate) ? 'private' : 'public';
    const exposure = remote.kind === 'group' ? 'group' : reach;
    return [{ ...found, exposure, sourceMatch: holdsAll(admitted, wanted) ? 'all' : 'part' }];
  });
}

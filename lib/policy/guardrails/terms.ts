import { splitList } from '../parse-addresses';
import { parsePorts } from '../parse-ports';
import { accepted, type Parsed, quoted, refused } from '../parsed';
import { formatRange, portSet } from '../port-set';
import { formatPrefix, hasHostBits, networkOf, parsePrefix, PRIVATE_SPACE } from '../prefix';
import { ICMP, ICMPV6, protocolName, protocolNumber } from '../protocol';
import type { Rule } from '../rule';
import { type AddressSet, addressSet, wholeFamily } from '../sets/address-set';
import { combineEdges, DIFFERENCE } from '../sets/edges';
import { ALL_SERVICES, type ServiceSet, servicesOf } from '../sets/service-set';

/** One item of a guardrail's list: how it is stored, and what it stands for. */
export interface Term<Members> {
  readonly text: string;
  readonly set: Members;
}

const MOST_TERMS = 200;
const ANYWHERE = addressSet([wholeFamily(4), wholeFamily(6)]);
const INTERNET = combineEdges(ANYWHERE, addressSet(PRIVATE_SPACE), DIFFERENCE);

/** Reads `internet`, `anywhere` and prefixes. */
export function parseRemotes(text: string): Parsed<Term<AddressSet>[]> {
  return parseTerms(text, parseRemote, 'Enter internet, anywhere, or prefixes.');
}

/** Reads `tcp/22`, `udp/500-600`, `ssh`, `icmp`, `icmp/8`, `gre`, `protocol/253` and `any`. */
export function parseServices(text: string): Parsed<Term<ServiceSet>[]> {
  return parseTerms(text, parseService, 'Enter services such as tcp/22, udp/500-600 or icmp.');
}

function parseTerms<Members>(
  text: string,
  parse: (word: string) => Parsed<Term<Members>[]>,
  ifEmpty: string,
): Parsed<Term<Members>[]> {
  const words = splitList(text.toLowerCase());
  if (words.length === 0) return refused(ifEmpty);
  const terms = new Map<string, Term<Members>>();
  for (const word of words) {
    const parsed = parse(word);
    if (!parsed.ok) return parsed;
    for (const term of parsed.value) terms.set(term.text, term);
    if (terms.size > MOST_TERMS) return refused(`The limit is ${MOST_TERMS} items in this list.`);
  }
  return accepted([...terms.values()]);
}

function parseRemote(word: string): Parsed<Term<AddressSet>[]> {
  if (word === 'internet') return accepted([{ text: word, set: INTERNET }]);
  if (word === 'anywhere' || word === 'any') return accepted([{ text: 'anywhere', set: ANYWHERE }]);
  const prefix = parsePrefix(word);
  if (!prefix) return refused(`${quoted(word)} is not internet, anywhere or a prefix.`);
  const text = formatPrefix(networkOf(prefix));
  if (hasHostBits(prefix)) return refused(`${quoted(word)} has host bits. Did you mean ${text}?`);
  return accepted([{ text, set: addressSet([prefix]) }]);
}

function parseService(word: string): Parsed<Term<ServiceSet>[]> {
  if (word === 'any' || word === 'all') return accepted([{ text: 'any', set: ALL_SERVICES }]);
  const [, icmp, type] = /^(icmp|icmpv6)\/(0|[1-9]\d{0,2})$/.exec(word) ?? [];
  if (icmp && Number(type) <= 255) {
    const selector = { kind: 'icmp', type: Number(type), code: null } as const;
    return accepted([termOf(word, icmp === 'icmp' ? ICMP : ICMPV6, selector)]);
  }
  // A bare number is more likely a port than a protocol.
  const protocol = /^\d/.test(word) ? undefined : protocolNumber(word.replace(/^protocol\//, ''));
  return protocol === undefined ? parsePortService(word) : accepted([wholeProtocol(protocol)]);
}

function parsePortService(word: string): Parsed<Term<ServiceSet>[]> {
  const parsed = parsePorts(word);
  if (!parsed.ok) return parsed;
  const { ranges, all, protocol, services } = parsed.value;
  const names = protocol ? [protocol] : services.flatMap((service) => service.protocols);
  if (names.length === 0) return refused(`${quoted(word)} needs a protocol, as in tcp/${word}.`);
  const selector = { kind: 'ports', ports: portSet(ranges), portGroupId: null } as const;
  return accepted(
    names.map((name) => {
      const number = Number(protocolNumber(name));
      const text = `${name}/${ranges.map(formatRange).join()}`;
      return all ? wholeProtocol(number) : termOf(text, number, selector);
    }),
  );
}

function wholeProtocol(protocol: number): Term<ServiceSet> {
  const name = protocol === ICMPV6 ? 'icmpv6' : protocolName(protocol);
  return termOf(/^[a-z]/.test(name) ? name : `protocol/${protocol}`, protocol, { kind: 'all' });
}

function termOf(text: string, protocol: number, selector: Rule['selector']): Term<ServiceSet> {
  return { text, set: servicesOf({ protocol, selector }) };
}

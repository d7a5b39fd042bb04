import { formatIcmp } from './icmp-types';
import { countPorts, formatRanges, type PortSet, portSet } from './port-set';
import { type Family, formatHostOrPrefix } from './prefix';
import { ICMP, ICMPV6, portProtocol, protocolName } from './protocol';
import { remembered } from './remembered';
import type { Action, Direction, Remote, Rule, RuleMeaning } from './rule';

export type ReferenceKind = 'port-group' | 'group' | 'address-group';

export type SentencePart =
  | {
      readonly kind: 'words' | 'protocol' | 'ports' | 'address' | 'anywhere';
      readonly text: string;
    }
  /** `id` is null for an object that the reader may not see. */
  | { readonly kind: ReferenceKind; readonly text: string; readonly id: string | null };

/** Read with a space between the parts. */
export type Sentence = readonly SentencePart[];

/** The names that the reader may see, by id. */
export type Names = ReadonlyMap<string, string>;

export type FarEnd = Pick<Rule, 'family' | 'remote'>;

const NOUNS = { 'port-group': 'port group', group: 'group', 'address-group': 'address group' };
const VERBS: Record<Action, string> = { allow: 'Allow', deny: 'Deny', pass: 'Pass' };
const RANGES_SHOWN = 8;
const REMOTES_SHOWN = 4;

const portsInAll = remembered(countPorts);

/** `Allow TCP 80, 443 from anywhere over IPv4`. An operator's rule may begin with `Deny` or `Pass`. */
export function describeRule(
  rule: RuleMeaning & { readonly action?: Action },
  names: Names,
): Sentence {
  const service = describeService(rule, [rule.family], names);
  return joinSentence(rule.direction, service, describeRemotes([rule], names), rule.action);
}

export function joinSentence(
  direction: Direction,
  service: Sentence,
  remotes: Sentence,
  action: Action = 'allow',
): Sentence {
  return [
    words(VERBS[action]),
    ...service,
    words(direction === 'ingress' ? 'from' : 'to'),
    ...remotes,
  ];
}

export function familiesOf(ends: readonly { family: Family }[]): Family[] {
  return [...new Set(ends.map((end) => end.family))].sort();
}

export function sentenceText(sentence: Sentence): string {
  return sentence.map((part) => part.text).join(' ');
}

export function formatFamilies(families: readonly Family[]): string {
  return families.map((family) => `IPv${family}`).join(' and ');
}

/** `TCP`, `ICMPv6`, `VRRP` or `protocol 253`. */
export function protocolLabel(protocol: number): string {
  if (protocol === ICMPV6) return 'ICMPv6';
  const name = protocolName(protocol);
  return /^\d/.test(name) ? `protocol ${name}` : name.toUpperCase();
}

/** How many ports the rule admits, or undefined when it does not choose by port. */
export function portCountOf({ selector }: Pick<Rule, 'selector'>): number | undefined {
  return selector.kind === 'ports' ? countPorts(selector.ports) : undefined;
}

export function describeService(
  rule: Pick<Rule, 'family' | 'protocol' | 'selector'>,
  families: readonly Family[],
  names: Names,
): Sentence {
  const { protocol, selector } = rule;
  if (protocol === null) return [{ kind: 'protocol', text: 'all traffic' }];
  const isBothIcmps = families.length > 1 && (protocol === ICMP || protocol === ICMPV6);
  const text = isBothIcmps ? 'ICMP and ICMPv6' : protocolLabel(protocol);
  const label: SentencePart = { kind: 'protocol', text };

  switch (selector.kind) {
    case 'all':
      return portProtocol(protocol) ? [label, words('on'), ports('all ports')] : [label];
    case 'icmp':
      return [label, ports(formatIcmp(rule.family, selector.type, selector.code))];
    case 'ports': {
      const list = summarizePorts(selector.ports);
      if (selector.portGroupId === null) return [label, ports(list)];
      const group = reference('port-group', selector.portGroupId, names);
      return [label, words('on'), ...group, ports(`(${list})`)];
    }
  }
}

export function summarizePorts(set: PortSet): string {
  if (set.length === 0) return 'no ports';
  if (set.length <= RANGES_SHOWN) return formatRanges(set);
  const shown = portSet(set.slice(0, RANGES_SHOWN));
  return `${formatRanges(shown)} and ${portsInAll(set) - countPorts(shown)} more`;
}

export function describeRemotes(rules: readonly [FarEnd, ...FarEnd[]], names: Names): Sentence {
  const { remote } = rules[0];
  if (remote.kind !== 'prefix' && rules.every((rule) => rule.remote.kind === remote.kind)) {
    return [...namedRemote(remote, names), words(`over ${formatFamilies(familiesOf(rules))}`)];
  }
  const shown = rules.slice(0, REMOTES_SHOWN).map((rule) => {
    if (rule.remote.kind === 'prefix') return formatHostOrPrefix(rule.remote.prefix);
    return `anywhere over ${formatFamilies([rule.family])}`;
  });
  const more = rules.length - shown.length;
  return [
    { kind: 'address', text: shown.join(', ') },
    ...(more > 0 ? [words(`and ${more} more`)] : []),
  ];
}

/** `anywhere`, `10.0.0.0/8` or `address group hostile`. */
export function remoteText(remote: Remote, names: Names): string {
  if (remote.kind === 'prefix') return formatHostOrPrefix(remote.prefix);
  return sentenceText(namedRemote(remote, names));
}

function namedRemote(remote: Exclude<Remote, { kind: 'prefix' }>, names: Names): SentencePart[] {
  if (remote.kind === 'anywhere') return [{ kind: 'anywhere', text: 'anywhere' }];
  return reference(remote.kind, remote.id, names);
}

function reference(kind: ReferenceKind, id: string, names: Names): SentencePart[] {
  const name = names.get(id);
  if (name === undefined) return [{ kind, text: `another project's ${NOUNS[kind]}`, id: null }];
  return [words(NOUNS[kind]), { kind, text: name || id.slice(0, 8), id }];
}

function words(text: string): SentencePart {
  return { kind: 'words', text };
}

function ports(text: string): SentencePart {
  return { kind: 'ports', text };
}

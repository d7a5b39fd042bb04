import { groupBy } from '@/lib/policy/group-by';
import { normalizeRule, type RuleDraft } from '@/lib/policy/normalize-rule';
import { parsePorts, type TypedPorts } from '@/lib/policy/parse-ports';
import { quoted } from '@/lib/policy/parsed';
import { compareRanges, formatRange, type PortRange } from '@/lib/policy/port-set';
import { formatPrefix, hasHostBits, networkOf, parsePrefix } from '@/lib/policy/prefix';
import type { Direction, RuleFields } from '@/lib/policy/rule';

import type { FieldPath } from '../documents';
import { familiesOf, familyOfAddress, hasPorts, isIcmp } from '../rule-words';
import type { RuleEntry } from './schema';

type Draft = Partial<RuleDraft>;

/** Ends the reading of a document, naming a field below the one that is being read. */
export type Refuse = (path: FieldPath, message: string) => never;

const FIELD_OF: Partial<Record<keyof RuleDraft, string>> = {
  protocol: 'protocol',
  remote_ip_prefix: 'cidr',
};

export function readPortList(given: RuleEntry['ports'], refuse: Refuse): PortRange[] {
  const lists = typedPorts(given, refuse);
  const marked = lists.find(({ protocol }) => protocol);
  if (marked) refuse(['ports'], `names ${marked.protocol}, but a port group has no protocol`);
  return distinctRanges(lists);
}

export function readAddressList(given: readonly string[], refuse: Refuse): string[] {
  const prefixes = given.map((text, index) => {
    const prefix = parsePrefix(text.trim());
    if (!prefix) refuse(['addresses', index], `${quoted(text)} is not an address or a prefix`);
    refuseSlipOfLength(text, (message) => refuse(['addresses', index], message));
    return formatPrefix(networkOf(prefix));
  });
  return [...new Set(prefixes)];
}

/** One entry makes a rule for each of its ranges, prefixes and families. References stay as written. */
export function* readRuleEntry(
  entry: RuleEntry,
  direction: Direction,
  refuse: Refuse,
): Generator<RuleFields> {
  const named = String(entry.protocol).trim().toLowerCase();
  const protocol = named === 'any' ? null : named;
  const selectors = selectorsOf(entry, protocol, refuse);
  for (const remote of remotesOf(entry, protocol, refuse)) {
    for (const selector of selectors) {
      const result = normalizeRule({ direction, protocol, ...remote, ...selector });
      if (result.ok) yield result.fields;
      else {
        const field = FIELD_OF[result.problem.field];
        refuse(field ? [field] : [], result.problem.message.replace('or null for', 'or any for'));
      }
    }
  }
}

function selectorsOf(entry: RuleEntry, protocol: string | null, refuse: Refuse): Draft[] {
  const { ports, portGroup, icmpType, icmpCode } = entry;
  if (isIcmp(protocol)) {
    if (ports !== undefined || portGroup) refuse([], 'ICMP has icmpType and icmpCode, not ports');
    return [{ port_range_min: icmpType, port_range_max: icmpCode }];
  }
  if ((icmpType ?? icmpCode) !== undefined) refuse([], 'only ICMP has icmpType and icmpCode');
  if (portGroup && ports !== undefined) refuse([], 'has both ports and portGroup; keep one');
  if (portGroup) return [{ port_group_id: portGroup }];
  if (ports === undefined && !hasPorts(protocol)) return [{}];

  const lists = typedPorts(ports, refuse);
  if (lists.length === 0) refuse([], 'needs ports or portGroup; for every port, write ports: all');
  const other = lists.find((list) => list.protocol && list.protocol !== protocol);
  if (other) refuse(['ports'], `names ${other.protocol}, which is not the rule's protocol`);
  if (lists.some(({ all }) => all)) return [{}];
  return distinctRanges(lists).map(({ min, max }) => ({
    port_range_min: min,
    port_range_max: max,
  }));
}

function remotesOf(entry: RuleEntry, protocol: string | null, refuse: Refuse): Draft[] {
  const { cidr, securityGroup, addressGroup, family } = entry;
  const prefixes = [cidr ?? []].flat().map((text) => text.trim());
  if ([prefixes.length > 0, securityGroup, addressGroup].filter(Boolean).length !== 1) {
    refuse([], 'needs one of cidr, securityGroup and addressGroup; for everyone, write cidr: any');
  }
  const possible = familiesOf(protocol);
  const families = possible.filter((each) => each === (family ?? each));
  const mismatch = `protocol ${protocol} runs over ${possible[0]} only; IPv4 has icmp, IPv6 icmpv6`;
  if (families.length === 0) refuse(['family'], mismatch);
  const inEachFamily = (remote: Draft): Draft[] =>
    families.map((ethertype) => ({ ...remote, ethertype }));

  if (prefixes.length === 0) {
    return inEachFamily({ remote_group_id: securityGroup, remote_address_group_id: addressGroup });
  }
  return prefixes.flatMap((prefix) => {
    if (prefix.toLowerCase() === 'any') return inEachFamily({});
    refuseSlipOfLength(prefix, (message) => refuse(['cidr'], message));
    if (!possible.includes(familyOfAddress(prefix))) refuse(['cidr'], mismatch);
    return { ethertype: family ?? familyOfAddress(prefix), remote_ip_prefix: prefix };
  });
}

/** Other host bits are accepted, since stored rules may have them and an export must apply. */
function refuseSlipOfLength(text: string, refuse: (message: string) => never): void {
  const prefix = parsePrefix(text.trim());
  if (prefix?.length !== 0 || !hasHostBits(prefix)) return;
  refuse(`${quoted(text)} means every address; for that, write ${formatPrefix(networkOf(prefix))}`);
}

function typedPorts(given: RuleEntry['ports'], refuse: Refuse): TypedPorts[] {
  return [given ?? []].flat().map((each, index) => {
    const parsed = parsePorts(String(each));
    if (parsed.ok) return parsed.value;
    return refuse(Array.isArray(given) ? ['ports', index] : ['ports'], parsed.message);
  });
}

function distinctRanges(lists: readonly TypedPorts[]): PortRange[] {
  const ranges = lists.flatMap((list) => list.ranges);
  return [...groupBy(ranges, formatRange).values()].map(([first]) => first).sort(compareRanges);
}

import { type AclRule, type PortPolicy, SPEC_LIMITS } from '@/lib/formats/port-security';
import { type Filter, remoteAddresses } from '@/lib/policy/filter';
import { formatRange } from '@/lib/policy/port-set';
import { formatPrefix } from '@/lib/policy/prefix';
import { ICMP, icmpOf, protocolName } from '@/lib/policy/protocol';
import { remembered } from '@/lib/policy/remembered';
import type { Direction, Rule } from '@/lib/policy/rule';
import { type AddressSet, prefixesOf } from '@/lib/policy/sets/address-set';

import { mergePorts } from '../merge-rules';

/** One is kept for router discovery. */
export const MOST_ENTRIES = SPEC_LIMITS.rulesInDirection - 1;

/** Up to so many pairs of a range and an address, each range is an entry that names its rule. */
const MOST_PLAIN_PAIRS = 20_000;

/** The rules of some security groups, with all that they refer to. */
export interface GroupPolicy extends Pick<Filter, 'rules' | 'addresses'> {
  readonly statelessGroups: ReadonlySet<string>;
}

/** The groups are valid, but more than one interface on a host can be given. */
export class TooLargeError extends RangeError {}

interface Expanded {
  rule: AclRule;
  remotes: string[];
}

/** What an agent is given in place of the groups. It names none of them, nor any port group. */
export function compileAcl(policy: GroupPolicy): PortPolicy['acl'] {
  return {
    ingress: expand(policy, 'ingress').map(({ rule, remotes }) => ({ ...rule, from: remotes })),
    egress: expand(policy, 'egress').map(({ rule, remotes }) => ({ ...rule, to: remotes })),
  };
}

/** Every entry repeats its addresses, so in a large policy those that share a remote are packed together. */
function expand(policy: GroupPolicy, direction: Direction): Expanded[] {
  const rules = policy.rules.filter((rule) => rule.direction === direction);
  let [entries, pairs] = [0, 0];
  for (const rule of rules) {
    const ranges = rule.selector.kind === 'ports' ? rule.selector.ports.length : 1;
    const { length } = remotesOf(rule, policy);
    entries += length > 0 ? ranges : 0;
    pairs += length * ranges;
  }
  if (entries <= MOST_ENTRIES && pairs <= MOST_PLAIN_PAIRS) {
    return rules.flatMap((rule) => expandRule(rule, policy, { id: rule.id }, 1));
  }
  const packed = mergePorts(rules).flatMap((rule) =>
    expandRule(rule, policy, rule.parts.length > 1 ? {} : { id: rule.id }, SPEC_LIMITS.portsInRule),
  );
  if (packed.length <= SPEC_LIMITS.rulesInDirection) return packed;
  throw new TooLargeError(
    `The ${direction} rules come to ${packed.length} entries, and a host takes ${MOST_ENTRIES}.`,
  );
}

/** An empty port group has no range and an empty remote group no address, so neither gives a rule. */
function expandRule(
  rule: Rule,
  policy: GroupPolicy,
  label: Pick<AclRule, 'id'>,
  rangesInEntry: number,
): Expanded[] {
  const common = {
    ...label,
    proto: protoOf(rule),
    ...(policy.statelessGroups.has(rule.groupId) && { stateless: true }),
  };
  const lists = inChunks(remotesOf(rule, policy), SPEC_LIMITS.remotesInRule);
  return selectorsOf(rule, rangesInEntry).flatMap((selector) =>
    lists.map((remotes) => ({ rule: { ...common, ...selector }, remotes })),
  );
}

/** Merged and sorted, so that the same addresses always give the same text. */
const printed = remembered((set: AddressSet) => prefixesOf(set).map(formatPrefix));

function remotesOf({ remote, family }: Rule, { addresses }: GroupPolicy): string[] {
  return printed(remoteAddresses(remote, family, addresses));
}

function protoOf({ protocol, family }: Rule): string {
  if (protocol === null) return 'any';
  if (protocol === icmpOf(family)) return 'icmp';
  // By its name it would mean ICMPv6 here.
  return protocol === ICMP ? String(ICMP) : protocolName(protocol);
}

function selectorsOf({ selector }: Rule, rangesInEntry: number): Partial<AclRule>[] {
  switch (selector.kind) {
    case 'all':
      return [{}];
    case 'icmp':
      return [
        { icmpType: selector.type, ...(selector.code !== null && { icmpCode: selector.code }) },
      ];
    case 'ports':
      return inChunks(selector.ports, rangesInEntry).map((ranges) => ({
        ports: ranges.map((range) => (range.min === range.max ? range.min : formatRange(range))),
      }));
  }
}

function inChunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

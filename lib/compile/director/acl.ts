import { type AclRule, type PortPolicy, SPEC_LIMITS } from '@/lib/formats/port-security';
import { type Filter, remoteAddresses } from '@/lib/policy/filter';
import { formatRange } from '@/lib/policy/port-set';
import { formatPrefix } from '@/lib/policy/prefix';
import { ICMP, icmpOf, protocolName } from '@/lib/policy/protocol';
import type { Direction, Rule } from '@/lib/policy/rule';
import { prefixesOf } from '@/lib/policy/sets/address-set';

/** Each of a port group's ranges repeats the rule's addresses, and all of it is sent to the host. */
export const MAX_RANGES_TIMES_ADDRESSES = 200_000;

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

function expand(policy: GroupPolicy, direction: Direction): Expanded[] {
  const expanded = policy.rules
    .filter((rule) => rule.direction === direction)
    .flatMap((rule) => expandRule(rule, policy));

  const pairs = expanded.reduce((sum, { remotes }) => sum + remotes.length, 0);
  const sizes = [
    [expanded.length, SPEC_LIMITS.rulesInDirection, 'port ranges'],
    [pairs, MAX_RANGES_TIMES_ADDRESSES, 'pairs of a port range and an address'],
  ] as const;
  for (const [count, limit, what] of sizes) {
    if (count <= limit) continue;
    throw new TooLargeError(
      `The ${direction} rules come to ${count} ${what}, and a host takes ${limit}.`,
    );
  }
  return expanded;
}

/** An empty port group has no range and an empty remote group no address, so neither gives a rule. */
function expandRule(rule: Rule, { addresses, statelessGroups }: GroupPolicy): Expanded[] {
  // Merged and sorted, so that the same addresses always give the same text.
  const prefixes = prefixesOf(remoteAddresses(rule.remote, rule.family, addresses));
  const common = {
    id: rule.id,
    proto: protoOf(rule),
    ...(statelessGroups.has(rule.groupId) && { stateless: true }),
  };
  const lists = inChunks(prefixes.map(formatPrefix), SPEC_LIMITS.remotesInRule);
  return selectorsOf(rule).flatMap((selector) =>
    lists.map((remotes) => ({ rule: { ...common, ...selector }, remotes })),
  );
}

function protoOf({ protocol, family }: Rule): string {
  if (protocol === null) return 'any';
  if (protocol === icmpOf(family)) return 'icmp';
  // By its name it would mean ICMPv6 here.
  return protocol === ICMP ? String(ICMP) : protocolName(protocol);
}

function selectorsOf({ selector }: Rule): Partial<AclRule>[] {
  switch (selector.kind) {
    case 'all':
      return [{}];
    case 'icmp':
      return [
        { icmpType: selector.type, ...(selector.code !== null && { icmpCode: selector.code }) },
      ];
    case 'ports':
      return selector.ports.map((range) => ({
        ports: [range.min === range.max ? range.min : formatRange(range)],
      }));
  }
}

function inChunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

import { groupBy } from '@/lib/policy/group-by';
import { formatRanges, type PortRange, type PortSet, portSet } from '@/lib/policy/port-set';
import type { Prefix } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';
import { matchesNothing, remoteKey, type Rule, type RuleMeaning } from '@/lib/policy/rule';

/** Fewer prefixes save few flows, and are easier to read with an ACL each. */
const FEWEST_PREFIXES = 8;

type Some<Item> = [Item, ...Item[]];

/** Rules of one security group that a switch holds as one. */
export interface MergedRule<Part extends Rule = Rule> extends Rule {
  /** In order of their ids. The merged rule takes the first one's. */
  readonly parts: Readonly<Some<Part>>;
  /** Where the parts differ in their remote: all of their prefixes, in place of `remote`. */
  readonly prefixes?: readonly Prefix[];
}

/** Only rules with the same key are ever merged. */
export function mergeKey({ groupId, direction, family, protocol }: Rule): string {
  // A new attribute must be listed, or rules that differ in it would be merged.
  const shared: Omit<RuleMeaning, 'selector' | 'remote'> = { direction, family, protocol };
  return `${groupId} ${Object.values(shared).join(' ')}`;
}

/**
 * Joins the ports of rules that share a remote, and then the prefixes of rules that share their ports.
 * A switch repeats a rule's members and addresses for every rule, and only lists them for a merged one.
 */
export function mergeRules<Part extends Rule>(rules: readonly Part[]): MergedRule<Part>[] {
  const alike = groupBy(mergePorts(rules), (rule) =>
    rule.remote.kind === 'prefix' ? `${mergeKey(rule)} ${selectorKey(rule)}` : rule,
  );
  return [...alike.values()].flatMap((same) => {
    if (same.length < FEWEST_PREFIXES) return same;
    const prefixes = same.flatMap(({ remote }) => (remote.kind === 'prefix' ? remote.prefix : []));
    const parts = same.flatMap((rule) => rule.parts).sort(byId) as Some<Part>;
    return { ...same[0], parts, prefixes };
  });
}

/** The first step alone. Rules that match nothing are left out. */
export function mergePorts<Part extends Rule>(rules: readonly Part[]): MergedRule<Part>[] {
  const matching = rules.filter((rule) => !matchesNothing(rule)).sort(byId);
  const alike = groupBy(matching, (rule) =>
    rule.selector.kind === 'ports' ? `${mergeKey(rule)} ${remoteKey(rule.remote)}` : rule,
  );
  return Array.from(alike.values(), (parts): MergedRule<Part> => {
    if (parts.length === 1) return { parts, ...parts[0] };
    const ports = portSet([...new Set(parts.map(portsOf))].flat());
    return { parts, ...parts[0], selector: { kind: 'ports', ports, portGroupId: null } };
  });
}

/** A port group's text is made once, however many rules name it. */
const portsKey = remembered((ports: PortSet) => formatRanges(ports));

function selectorKey({ selector }: Rule): string {
  return selector.kind === 'ports' ? portsKey(selector.ports) : JSON.stringify(selector);
}

function portsOf({ selector }: Rule): readonly PortRange[] {
  return selector.kind === 'ports' ? selector.ports : [];
}

function byId(a: Rule, b: Rule): number {
  return a.id < b.id ? -1 : Number(a.id > b.id);
}

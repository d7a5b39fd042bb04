// Neutron's clients know no port groups, and read a rule without a range as "every port". They are
// shown what Neutron's agents would be sent: an ordinary rule for each range of the port group.
import type { Db } from '@/lib/db/database';
import { inBatches } from '@/lib/db/query';
import { loadRanges } from '@/lib/model/load-rules';
import type { SecurityGroupRule } from '@/lib/model/schemas/rules';
import { toSeconds } from '@/lib/model/schemas/standard';
import type { PortRange } from '@/lib/policy/port-set';

import { rangeId } from './ids';

/** In one reply. A project's quotas allow ten million, which would exhaust the server's memory. */
export const MOST_RANGES = 25_000;

export interface PortGroupRanges {
  /** In ascending order. */
  readonly ranges: readonly PortRange[];
  readonly updatedAt: string;
}

/** By the port group's id. */
export type PortGroups = ReadonlyMap<string, PortGroupRanges>;

/** A port group that was deleted since its rule was read has no ranges. */
const GONE: PortGroupRanges = { ranges: [], updatedAt: '' };

export async function loadPortGroups(
  db: Db,
  rules: readonly { port_group_id: string | null }[],
): Promise<PortGroups> {
  const ids = [...new Set(rules.flatMap((rule) => rule.port_group_id ?? []))];
  const entries = await loadRanges(db, ids);
  const groups = new Map<string, PortGroupRanges>();
  await inBatches(ids, async (batch) => {
    const select = { id: true, updated_at: true };
    for (const row of await db.portGroup.findMany({ where: { id: { in: batch } }, select })) {
      const ranges = entries.get(row.id)?.sort((a, b) => a.min - b.min || a.max - b.max) ?? [];
      groups.set(row.id, { ranges, updatedAt: toSeconds(row.updated_at) });
    }
  });
  return groups;
}

export function portGroupOf(
  { port_group_id: id }: { port_group_id: string | null },
  groups: PortGroups,
): PortGroupRanges {
  return groups.get(id ?? '') ?? GONE;
}

export function countRanges(rules: readonly SecurityGroupRule[], groups: PortGroups): number {
  return rules.reduce((sum, rule) => sum + portGroupOf(rule, groups).ranges.length, 0);
}

/** The lowest range goes under the rule's own id. */
export function idOf(ruleId: string, range: PortRange, { ranges }: PortGroupRanges): string {
  return range === ranges[0] ? ruleId : rangeId(ruleId, range);
}

export function asRange(
  rule: SecurityGroupRule,
  range: PortRange,
  group: PortGroupRanges,
): SecurityGroupRule {
  return {
    ...rule,
    id: idOf(rule.id, range, group),
    port_group_id: null,
    port_range_min: range.min,
    port_range_max: range.max,
    updated_at: group.updatedAt > rule.updated_at ? group.updatedAt : rule.updated_at,
  };
}

export function expandRule(rule: SecurityGroupRule, groups: PortGroups): SecurityGroupRule[] {
  if (rule.port_group_id === null) return [rule];
  const group = portGroupOf(rule, groups);
  return group.ranges.map((range) => asRange(rule, range, group));
}

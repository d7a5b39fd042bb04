import { BACKENDS } from '@/lib/compile/backends';
import { type BackendName, type Load, type Members } from '@/lib/compile/backends/backend';
import type { Db } from '@/lib/db/database';
import { anyOf, COUNT, kysely } from '@/lib/db/query';
import { Pace } from '@/lib/model/pace';
import { loadSizedRules } from '@/lib/model/sized-rules';
import { ruleReader } from '@/lib/model/write-reach';
import { groupBy } from '@/lib/policy/group-by';

import { sumOf } from '@/lib/policy/sum-of';
import { backendOf } from './placement';

/**
 * What one group costs one project, which pays for its own interfaces whoever owns the group. These
 * rows are stored, so that a write counts again only the groups that it reaches.
 */
export interface GroupLoad {
  project_id: string;
  security_group_id: string;
  /** `members` are kept by backend and network. A project that has been counted has one `counted` row. */
  meter: Load['meter'] | 'members' | 'counted';
  place: string;
  amount: number;
}

export interface PlacedMembers extends Members {
  projectId: string;
  groupId: string;
  backend: BackendName;
}

type Selection = [column: 'security_group_id' | 'project_id' | 'id', ids: readonly string[]];

/** An interface that is down counts too, so that bringing it up can never be refused, or shut it. */
export async function findMembers(db: Db, ...[column, ids]: Selection): Promise<PlacedMembers[]> {
  if (ids.length === 0) return [];
  const place = ['network_id', 'vnic_type', 'vif_type', 'backend', 'agent_id'] as const;
  const rows = await kysely(db)
    .selectFrom('memberships')
    .innerJoin('interfaces', 'interfaces.id', 'memberships.interface_id')
    .leftJoin('bindings', 'bindings.interface_id', 'interfaces.id')
    .select(['project_id', 'security_group_id', ...place, COUNT.as('count')])
    .where(column, '=', anyOf(ids))
    .groupBy(['project_id', 'security_group_id', ...place])
    .execute();
  const placed = rows.flatMap((row) => {
    const backend = backendOf({ ...row, binding: row.vif_type === null ? null : row });
    const { project_id: projectId, security_group_id: groupId, network_id: networkId } = row;
    const where = { projectId, groupId, networkId, hostId: row.agent_id };
    return backend ? { where: { ...where, backend }, count: row.count } : [];
  });
  return Array.from(groupBy(placed, ({ where }) => JSON.stringify(where)).values(), (same) => ({
    ...same[0].where,
    count: sumOf(same, ({ count }) => count),
  }));
}

/** `members` must be all that their projects have in their groups. */
export async function countLoads(
  db: Db,
  members: readonly PlacedMembers[],
  readRules = ruleReader(db),
): Promise<GroupLoad[]> {
  const groupIds = members.map(({ groupId }) => groupId);
  const rulesOf = await loadSizedRules(db, [...new Set(groupIds)], readRules);
  const alike = groupBy(members, (each) => `${each.projectId} ${each.groupId} ${each.backend}`);
  const loads = await new Pace().map([...alike.values()], (same) => {
    const [{ projectId, groupId, backend }] = same;
    const counts = Array.from(groupBy(same, placeOfMembers), ([place, there]) => {
      return { meter: 'members' as const, place, amount: sumOf(there, ({ count }) => count) };
    });
    return [...BACKENDS[backend].loadsOf(rulesOf.get(groupId) ?? [], same), ...counts]
      .filter(({ amount }) => amount > 0)
      .map((load) => ({ project_id: projectId, security_group_id: groupId, ...load }));
  });
  return loads.flat();
}

export function placeOfMembers({ backend, networkId }: PlacedMembers): string {
  return `${backend} ${networkId}`;
}

export async function countProject(db: Db, projectId: string): Promise<GroupLoad[]> {
  const loads = await countLoads(db, await findMembers(db, 'project_id', [projectId]));
  const mark = { security_group_id: '', meter: 'counted', place: '', amount: 0 } as const;
  return [...loads, { project_id: projectId, ...mark }];
}

/** The flows that a project's rules, or one group's, take on the switch that has the most. */
export async function flowsInUse(db: Db, projectId: string, groupId?: string): Promise<number> {
  const where = { project_id: projectId, meter: { in: ['flows', 'counted'] } };
  const stored = (await db.switchLoad.findMany({ where })) as GroupLoad[];
  const isCounted = stored.some(({ meter }) => meter === 'counted');
  const loads = isCounted ? stored : await countProject(db, projectId);
  return mostFlows(loads.filter((load) => !groupId || load.security_group_id === groupId));
}

export type Total = Pick<GroupLoad, 'meter' | 'place' | 'amount'>;

export function totalsOf(loads: readonly Total[]): Total[] {
  return Array.from(groupBy(loads, keyOfTotal).values(), (same) => {
    const [{ meter, place }] = same;
    return { meter, place, amount: sumOf(same, ({ amount }) => amount) };
  });
}

export function keyOfTotal({ meter, place }: Total): string {
  return `${meter} ${place}`;
}

export function mostFlows(loads: readonly Total[]): number {
  const flows = totalsOf(loads.filter(({ meter }) => meter === 'flows'));
  return flows.reduce((most, { amount }) => Math.max(most, amount), 0);
}

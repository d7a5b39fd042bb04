import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { isOperator } from '@/lib/auth/permissions';
import { BACKENDS } from '@/lib/compile/backends';
import { MOST_CONJUNCTIONS } from '@/lib/compile/backends/backend';
import type { Db } from '@/lib/db/database';
import { anyOf, jsonb, kysely } from '@/lib/db/query';
import type { Affected } from '@/lib/model/affected-by';
import { type Change, netChanges, statesOf } from '@/lib/model/change';
import type { Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import type { FlowCost } from '@/lib/model/schemas/impact';
import type { Interface } from '@/lib/model/schemas/interfaces';
import type { WriteReach } from '@/lib/model/write-reach';
import { groupBy } from '@/lib/policy/group-by';
import { nameOf } from '@/lib/policy/name-of';
import { sumOf } from '@/lib/policy/sum-of';
import { limitOf, UNLIMITED } from '../common/quotas';
import {
  countLoads,
  countProject,
  findMembers,
  type GroupLoad,
  keyOfTotal,
  mostFlows,
  type PlacedMembers,
  placeOfMembers,
  type Total,
  totalsOf,
} from '../common/switch-loads';
import { type Growth, growthOf, onlyDeletes } from './growth';
import { keepSharedNetworksWhole, type Raised } from './shared-networks';

/** How far past its quota a write may take a project. Without a bound, one prefix could be refined into millions of flows. */
const LEEWAY: Record<Growth, number> = { widens: 0, refines: 200_000, narrows: Infinity };

/**
 * Counts again the groups that a write reaches, and refuses it if it takes a project further past its
 * flows or a switch's conjunctions. Gives the cost to the actor's project, if it reaches that.
 */
export async function keepWithinFlowBudget(
  write: Write,
  changes: readonly Change[],
  reach: WriteReach,
): Promise<FlowCost | undefined> {
  const { db, actor } = write;
  const groupIds = await findStaleGroups(db, changes, reach);
  const stored = groupBy(await readLoads(db, groupIds), (load) => load.project_id);
  const members = await findMembers(db, 'security_group_id', groupIds);
  const fresh = groupBy(await countLoads(db, members, reach.rulesOf), (load) => load.project_id);

  let cost: FlowCost | undefined;
  for (const projectId of [...new Set([...stored.keys(), ...fresh.keys()])].sort()) {
    const [gone, come] = [stored.get(projectId) ?? [], fresh.get(projectId) ?? []];
    const before = await readTotals(db, projectId);
    const isCounted = before.some(({ meter }) => meter === 'counted');
    const limit = await limitOf(db, projectId, 'flow');
    let after = totalsOf([...before, ...come, ...gone.map(negated)]);

    // Writes at the same moment can leave a group's rows behind, so nothing is refused on those alone.
    if (!isCounted || findExcess(before, after, limit, changes)) {
      const all = await countProject(db, projectId);
      after = totalsOf(all);
      const excess = findExcess(isCounted ? before : [], after, limit, changes);
      if (excess) throw await refusal(write, all, excess, limit);
      await db.switchLoad.deleteMany({ where: { project_id: projectId } });
      await storeLoads(db, [], all);
    } else await storeLoads(db, gone, come);

    await keepSharedNetworksWhole(write, projectId, raised(before, after), changes);
    if (projectId !== actor.projectId) continue;
    cost = { before: isCounted ? mostFlows(before) : null, after: mostFlows(after), limit };
  }
  return cost;
}

async function findStaleGroups(
  db: Db,
  changes: readonly Change[],
  { changed, groupIds }: Affected,
): Promise<string[]> {
  const interfaces = netChanges(changes, 'interface');
  const standing = (port?: Interface): string =>
    JSON.stringify([port?.security_groups, port?.['binding:vnic_type']]);
  const regrouped = interfaces
    .filter(({ before, after }) => before && standing(before) !== standing(after))
    .flatMap(statesOf)
    .flatMap((port) => port.security_groups);
  const createdIds = new Set(interfaces.flatMap(({ id, before }) => (before ? [] : id)));
  const movedIds = changes.flatMap(({ kind, id }) =>
    kind === 'binding' && !createdIds.has(id) ? id : [],
  );
  const placed = [
    ...(await findMembers(db, 'id', movedIds)),
    ...(await thoseThatAddLoad(db, await findMembers(db, 'id', [...createdIds]))),
  ].map(({ groupId }) => groupId);
  return [...new Set([...groupIds, ...changed.security_group, ...regrouped, ...placed])];
}

/** Spares a new interface the counting of a group that thousands are in. */
async function thoseThatAddLoad(db: Db, joined: PlacedMembers[]): Promise<PlacedMembers[]> {
  const stored = await readLoads(db, [...new Set(joined.map(({ groupId }) => groupId))]);
  const counts = groupBy(
    stored.filter(({ meter }) => meter === 'members'),
    (load) => `${load.project_id} ${load.security_group_id} ${load.place.split(' ')[0]}`,
  );
  return joined.filter((members) => {
    const { projectId, groupId, backend } = members;
    const others: GroupLoad[] = counts.get(`${projectId} ${groupId} ${backend}`) ?? [];
    const isFull = sumOf(others, ({ amount }) => amount) >= BACKENDS[backend].mostMembers;
    const place = placeOfMembers(members);
    return !isFull || !others.some((load) => load.place === place && load.amount > 1);
  });
}

function raised(before: Total[], after: Total[]): Raised[] {
  const earlier = new Map(before.map((total) => [keyOfTotal(total), total.amount]));
  return after
    .map((total) => ({ ...total, rise: total.amount - (earlier.get(keyOfTotal(total)) ?? 0) }))
    .filter(({ rise }) => rise > 0);
}

/** A total that the write has raised past what such a write may. */
function findExcess(
  before: Total[],
  after: Total[],
  quota: number,
  changes: readonly Change[],
): Total | undefined {
  const isTooMuch = ({ meter, amount }: Total): boolean => {
    if (meter === 'conjunctions') return amount > MOST_CONJUNCTIONS && !onlyDeletes(changes);
    if (meter !== 'flows' || quota === UNLIMITED || amount <= quota) return false;
    return amount > quota + LEEWAY[growthOf(changes)];
  };
  return raised(before, after).find(isTooMuch);
}

async function refusal(
  { db, actor }: Write,
  loads: readonly GroupLoad[],
  excess: Total,
  quota: number,
): Promise<ServiceError> {
  const code = excess.meter === 'flows' ? 'OverQuota' : 'NotEnforceable';
  const largest = loads
    .filter((load) => keyOfTotal(load) === keyOfTotal(excess))
    .reduce((most, load) => (load.amount > most.amount ? load : most));
  if (!isOperator(actor) && largest.project_id !== actor.projectId) {
    const message =
      'After this change, the rules of another project that uses this would take more of a switch than that project may. An operator can see which.';
    return new ServiceError(code, message);
  }
  const group = await db.securityGroup.findUniqueOrThrow({
    where: { id: largest.security_group_id },
    select: { id: true, name: true },
  });
  const whose =
    largest.project_id === actor.projectId ? "the project's" : `project ${largest.project_id}'s`;
  const share = `Security group ${nameOf(group)} has ${largest.amount} of them.`;
  const message =
    excess.meter === 'flows'
      ? `Quota exceeded for resources: ['flow']. ` +
        `After this change ${whose} rules would take about ${excess.amount} flows on one switch, and its limit is ${quota}. ` +
        `${share} Give it fewer addresses or scattered ports, or fewer members and networks. An operator can raise the limit.`
      : `After this change ${excess.amount} of ${whose} ACLs on one network could share a flow, and Open vSwitch takes ${MOST_CONJUNCTIONS}. ` +
        `${share} Put the addresses that get the same ports in one address group.`;
  return new ServiceError(code, message);
}

function negated(load: Total): Total {
  return { ...load, amount: -load.amount };
}

async function readLoads(db: Db, groupIds: readonly string[]): Promise<GroupLoad[]> {
  if (groupIds.length === 0) return [];
  const query = kysely(db).selectFrom('switch_loads').selectAll();
  return query.where('security_group_id', '=', anyOf(groupIds)).$castTo<GroupLoad>().execute();
}

function readTotals(db: Db, projectId: string): Promise<Total[]> {
  return kysely(db)
    .selectFrom('switch_loads')
    .select(({ fn }) => ['meter', 'place', fn.sum('amount').as('amount')])
    .where('project_id', '=', projectId)
    .where('meter', 'in', ['flows', 'conjunctions', 'counted'])
    .groupBy(['meter', 'place'])
    .$castTo<Total>()
    .execute();
}

/** Writes only the rows that differ, which for most writes is one or none. */
async function storeLoads(db: Db, before: GroupLoad[], after: GroupLoad[]): Promise<void> {
  const keyOf = (load: GroupLoad): string => `${load.security_group_id} ${keyOfTotal(load)}`;
  const amounts = new Map(before.map((load) => [keyOf(load), load.amount]));
  const kept = new Set(after.map(keyOf));
  const removed = before.filter((load) => !kept.has(keyOf(load)));
  const written = after.filter((load) => amounts.get(keyOf(load)) !== load.amount);
  const key = ['project_id', 'meter', 'place', 'security_group_id'] as const;
  const columns = sql.join(key.map((name) => sql.ref(name)));
  const rowsOf = (loads: GroupLoad[]): RawBuilder<unknown> =>
    sql`jsonb_populate_recordset(NULL::switch_loads, ${jsonb(loads)})`;
  if (removed.length > 0) {
    await kysely(db)
      .deleteFrom('switch_loads')
      .where(sql<SqlBool>`(${columns}) IN (SELECT ${columns} FROM ${rowsOf(removed)})`)
      .execute();
  }
  if (written.length === 0) return;
  await kysely(db)
    .insertInto('switch_loads')
    .expression(sql`SELECT * FROM ${rowsOf(written)}`)
    .onConflict((clash) =>
      clash.columns(key).doUpdateSet(({ ref }) => ({ amount: ref('excluded.amount') })),
    )
    .execute();
}

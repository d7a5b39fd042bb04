import type { Db } from '@/lib/db/database';
import { anyOf, kysely, textArray } from '@/lib/db/query';
import { affectedBy, RULE_SOURCES } from '@/lib/model/affected-by';
import { type Change, keysOf, netChanges, statesOf } from '@/lib/model/change';
import type { Write } from '@/lib/model/context';

/** Pinned with any shared object, and locked in place of more of them than PostgreSQL has room for. */
const EVERY_SHARED_OBJECT = 'guardrail check';
export const MOST_LOCKS = 100;

interface Claim {
  key: string;
  /** The write changes it, where otherwise the check only reads it. */
  isChanged: boolean;
}

/**
 * Keeps out, until the commit, every write that could break a guardrail together with this one.
 * A project's own writes already take turns, and another's reach its interfaces only through a
 * shared object. So it is enough to lock those that change, and to pin those that the check reads.
 */
export async function holdSharedObjects(write: Write, changes: readonly Change[]): Promise<void> {
  const held = new Map<string, boolean>();
  const isMissing = ({ key, isChanged }: Claim): boolean =>
    !held.has(key) || (isChanged && !held.get(key));

  let claims = await findClaims(write.db, changes);
  while (claims.some(isMissing)) {
    if (claims.length > MOST_LOCKS) return write.lock(EVERY_SHARED_OBJECT);
    await write.pin(EVERY_SHARED_OBJECT);
    for (const { key, isChanged } of claims.filter(isMissing)) {
      await write[isChanged ? 'lock' : 'pin'](`guardrail ${key}`);
      held.set(key, isChanged);
    }
    // A write that this one waited for may have led it to more.
    claims = await findClaims(write.db, changes);
  }
}

/**
 * In one order, which keeps deadlocks rare. A group counts as changed when anything that its rules
 * name does, since that may be private. A borrowed network decides which interfaces are running.
 */
async function findClaims(db: Db, changes: readonly Change[]): Promise<Claim[]> {
  const { changed, groupIds } = await affectedBy(db, changes.flatMap(keysOf));
  const touched = [...changed.security_group, ...groupIds];
  const switched = netChanges(changes, 'network').flatMap(({ id, before, after }) =>
    before?.admin_state_up === after?.admin_state_up ? [] : id,
  );
  const joined = netChanges(changes, 'interface')
    .flatMap(statesOf)
    .flatMap((port) => port.security_groups);
  const checked = [
    ...new Set([...touched, ...joined, ...(await groupsBeside(db, touched, switched))]),
  ];
  const projectIds = [...new Set(changes.flatMap(({ projectId }) => projectId ?? []))];
  const borrowed = await db.networkShare.findMany({
    where: { object: { interfaces: { some: { project_id: { in: projectIds } } } } },
  });

  const claims = (kind: string, ids: string[], isChanged: boolean) =>
    ids.map((id) => ({ id, key: `${kind} ${id}`, isChanged }));
  // Of two claims on one key the later counts.
  const all = [
    ...claims('rules', checked, false),
    ...claims('source', await sourcesNamedIn(db, checked), false),
    ...claims(
      'network',
      borrowed.map((share) => share.object_id),
      false,
    ),
    ...claims('rules', touched, true),
    ...claims(
      'source',
      [...changed.port_group, ...changed.address_group, ...changed.member_set],
      true,
    ),
    ...claims('network', switched, true),
  ];
  const shares = await kysely(db)
    .selectFrom('rbac_policies')
    .select('object_id')
    .distinct()
    .where('object_id', '=', anyOf(all.map(({ id }) => id)))
    .execute();
  const shared = new Set(shares.map((share) => share.object_id));
  const byKey = new Map(all.filter(({ id }) => shared.has(id)).map((claim) => [claim.key, claim]));
  return [...byKey.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
}

/** The groups of the interfaces that are in one of these groups, or on one of these networks. */
async function groupsBeside(db: Db, groupIds: string[], networkIds: string[]): Promise<string[]> {
  const query = kysely(db);
  const rows = await query
    .selectFrom('combinations')
    .select(({ fn }) => fn<string>('unnest', ['group_ids']).as('id'))
    .where('group_ids', '&&', textArray(groupIds))
    .union(
      query
        .selectFrom('memberships')
        .innerJoin('interfaces', 'interfaces.id', 'interface_id')
        .select('security_group_id as id')
        .where('network_id', '=', anyOf(networkIds)),
    )
    .execute();
  return rows.map(({ id }) => id);
}

async function sourcesNamedIn(db: Db, groupIds: string[]): Promise<string[]> {
  const rows = await kysely(db)
    .selectFrom('securitygrouprules')
    .select(Object.values(RULE_SOURCES))
    .distinct()
    .where('security_group_id', '=', anyOf(groupIds))
    .execute();
  return rows.flatMap((row) => Object.values(row)).filter((id) => id !== null);
}

import { sql } from 'kysely';

import { impactFor } from '@/lib/analysis/impact/view';
import { type Actor, isOperator } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';
import type { Snapshot } from '@/lib/model/changed-fields';
import type { Read } from '@/lib/model/context';
import type { FullImpact } from '@/lib/model/schemas/impact';
import type { Names } from '@/lib/policy/describe-rule';
import { groupBy } from '@/lib/policy/group-by';
import { EXPIRY } from '@/lib/resources/rules/expiry';

import { describeChange, type Logged } from './describe';
import { findExisting } from './names';
import type { Entry, EntryChange } from './schema';
import type { Scope } from './scope';

/** Which of each entry's changes to tell. */
interface Shown {
  where: Prisma.ActivityChangeWhereInput;
  skip?: number;
  take: number;
  withObjects?: boolean;
}

export async function presentEntries(
  { db, actor }: Read,
  scope: Scope,
  rows: readonly Prisma.ActivityModel[],
  { withObjects, ...window }: Shown,
): Promise<Entry[]> {
  if (rows.length === 0) return [];
  const ids = rows.map(({ id }) => id);
  const count = async (where: Prisma.ActivityChangeWhereInput): Promise<Map<string, number>> => {
    const counts = await db.activityChange.groupBy({
      by: ['activity_id'],
      where: { activity_id: { in: ids }, ...where },
      _count: true,
    });
    return new Map(counts.map(({ activity_id, _count }) => [activity_id, _count]));
  };
  const [own, visible] = [await count(scope.own), await count(scope.visible)];
  const ofPolicies = await findPolicyChanges({ db, actor }, ids);
  const loaded = await db.activity.findMany({
    where: { id: { in: ids } },
    select: { changes: { ...window, orderBy: { position: 'asc' } } },
  });
  const changes = loaded.flatMap((entry) => entry.changes);
  const changesByEntry = groupBy(changes, (change) => change.activity_id);
  const existing = await findExisting(
    db,
    changes.map((change) => change.subject_id),
  );
  const linked = await db.activity.findMany({
    where: {
      AND: scope.entries,
      OR: [{ undoes: { in: ids } }, { id: { in: rows.flatMap(({ undoes }) => undoes ?? []) } }],
    },
    select: { id: true, undoes: true },
  });

  const presentChange = (change: Prisma.ActivityChangeModel, expiredAt?: Date): EntryChange => {
    const { kind, object_id: id, project_id: projectId, subject_id: subjectId } = change;
    const isOwn = isOperator(actor) || projectId === actor.projectId;
    const names = new Map([...namesIn(change)].filter(([id]) => isOwn || scope.sharedIds.has(id)));
    const logged = toLogged(change);
    return {
      kind,
      id,
      ...describeChange(logged, names, expiredAt),
      project: isOwn && projectId ? { id: projectId, name: names.get(projectId) ?? '' } : null,
      subject: {
        id: subjectId,
        name: names.get(subjectId) ?? '',
        kind: existing.get(subjectId)?.kind ?? null,
      },
      ...(withObjects && isOwn && { before: logged.before ?? null, after: logged.after ?? null }),
    };
  };
  return rows.map(({ id, at, user_id, user_name, impact, undoes }) => ({
    id,
    at: at.toISOString(),
    user: own.has(id) ? { id: user_id, name: user_name } : null,
    by_operator_policy: ofPolicies.has(id),
    change_count: visible.get(id) ?? 0,
    changes: (changesByEntry.get(id) ?? []).map((change) =>
      presentChange(change, user_id === EXPIRY.userId ? at : undefined),
    ),
    impact: narrowImpact(actor, impact as unknown as FullImpact, own.has(id)),
    undoes: linked.find((other) => other.id === undoes)?.id ?? null,
    undone_by: linked.find((other) => other.undoes === id)?.id ?? null,
  }));
}

/** Those of the entries that changed a policy which could apply in the actor's project, or the entries of what one names. */
async function findPolicyChanges(
  { db, actor }: Pick<Read, 'db' | 'actor'>,
  ids: string[],
): Promise<Set<string>> {
  const binds = (state: 'before' | 'after') =>
    sql<boolean>`${sql.ref(state)} -> 'project_id' IN ('null'::jsonb, to_jsonb(${actor.projectId}::text))`;
  const differIn = (field: 'addresses' | 'ports') =>
    sql<boolean>`${sql.ref('before')} -> ${sql.lit(field)} <> ${sql.ref('after')} -> ${sql.lit(field)}`;
  const changes = kysely(db)
    .selectFrom('activity_changes')
    .select('activity_id')
    .where('activity_id', '=', anyOf(ids));
  const ofPolicies = changes
    .where('kind', '=', 'operator_policy')
    .$if(!isOperator(actor), (query) =>
      query.where((eb) => eb.or([binds('before'), binds('after')])),
    );
  const ofLists = changes
    .innerJoin('activity', 'activity.id', 'activity_id')
    .innerJoin('operator_rules as rule', (join) =>
      join.on((eb) =>
        eb('object_id', '=', eb.ref('remote_address_group_id')).or(
          'object_id',
          '=',
          eb.ref('port_group_id'),
        ),
      ),
    )
    .innerJoin('operator_policies as policy', 'policy.id', 'rule.policy_id')
    .whereRef('policy.created_at', '<=', 'activity.at')
    .where((eb) =>
      eb('policy.project_id', 'is', null).or('policy.project_id', '=', actor.projectId),
    )
    .where((eb) => eb.or([differIn('addresses'), differIn('ports')]));
  const rows = await ofPolicies.union(ofLists).execute();
  return new Set(rows.map((row) => row.activity_id));
}

export function toLogged({ kind, object_id, before, after }: Prisma.ActivityChangeModel): Logged {
  const state = (value: unknown): Snapshot | undefined => (value as Snapshot | null) ?? undefined;
  return { kind, id: object_id, before: state(before), after: state(after) };
}

export function namesIn({ names }: Prisma.ActivityChangeModel): Names {
  return new Map(Object.entries(names as Record<string, string>));
}

/** An owner is told how many others felt its change. A borrower learns nothing of the others. */
function narrowImpact(actor: Actor, full: FullImpact, isOwner: boolean): Entry['impact'] {
  const cases = full.cases.filter(({ project }) => project.id === actor.projectId);
  const { token, ...impact } = impactFor(actor, isOwner ? full : { cases, emptied: [] });
  return impact;
}

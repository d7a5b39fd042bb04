import type { Db } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';
import { EVERYONE, visibleTo } from '@/lib/model/access';
import { type Change, netChanges } from '@/lib/model/change';
import type { Read } from '@/lib/model/context';
import type { Guardrail } from '@/lib/policy/guardrails/guardrail';
import { type NamedScope, withinReach } from '@/lib/resources/common/named-group';

import type { ScopedGuardrail, ShownGuardrail } from './schema';

/** Every guardrail, as the checks need it. Checks no permission. */
export async function loadGuardrails(db: Db): Promise<Guardrail[]> {
  const rows = await db.guardrail.findMany({ include: { groups: true }, orderBy: { name: 'asc' } });
  return rows.map(({ groups, ...guardrail }) => ({
    ...guardrail,
    groupIds: new Set(groups.map((group) => group.security_group_id)),
  }));
}

/** Adds the groups that it binds, of those that the reader may see. */
export async function withBoundGroups(
  { db, actor }: Read,
  guardrail: ShownGuardrail,
): Promise<ScopedGuardrail> {
  const { id, security_group: name } = guardrail;
  if (name === null) return { ...guardrail, bound_groups: null };
  const bound = { OR: [{ name }, { guardrails: { some: { guardrail_id: id } } }] };
  const bound_groups = await db.securityGroup.findMany({
    where: { AND: [bound, withinReach(guardrail), visibleTo(actor)] },
    select: { id: true, name: true },
    orderBy: [{ name: 'asc' }, { id: 'asc' }],
  });
  return { ...guardrail, bound_groups };
}

/** Call when a guardrail gets its group's name: a rename that is under way has not seen it. */
export async function bindNamedGroups(
  db: Db,
  guardrail: NamedScope & { id: string },
): Promise<void> {
  const { id, security_group: name } = guardrail;
  await db.guardedGroup.deleteMany({ where: { guardrail_id: id } });
  if (name === null) return;
  const where = { name, ...withinReach(guardrail) };
  const groups = await db.securityGroup.findMany({ where, select: { id: true } });
  await guardGroups(
    db,
    [id],
    groups.map((group) => group.id),
  );
}

/** Keeps each group that the write renamed under the guardrails that bound it by its former name. */
export async function followRenames(db: Db, changes: readonly Change[]): Promise<void> {
  for (const { id, before, after } of netChanges(changes, 'security_group')) {
    if (!before || !after || before.name === after.name) continue;
    const shares = await db.securityGroupShare.findMany({ where: { object_id: id } });
    const users = [before.project_id, ...shares.map((share) => share.target_project)];
    const reach = users.includes(EVERYONE)
      ? {}
      : { OR: [{ project_id: null }, { project_id: { in: users } }] };
    const guardrails = await db.guardrail.findMany({
      where: { security_group: before.name, ...reach },
    });
    await guardGroups(
      db,
      guardrails.map((guardrail) => guardrail.id),
      [id],
    );
  }
}

async function guardGroups(db: Db, guardrailIds: string[], groupIds: string[]): Promise<void> {
  const query = kysely(db);
  const pairs = query
    .selectFrom(['guardrails', 'securitygroups'])
    .select(['guardrails.id as guardrail_id', 'securitygroups.id as security_group_id'])
    .where('guardrails.id', '=', anyOf(guardrailIds))
    .where('securitygroups.id', '=', anyOf(groupIds))
    // The lock passes over one that is being deleted.
    .forKeyShare();
  await query
    .insertInto('guarded_groups')
    .columns(['guardrail_id', 'security_group_id'])
    .expression(pairs)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

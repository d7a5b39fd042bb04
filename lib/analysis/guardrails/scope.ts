import type { Db, Prisma } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';
import { EVERYONE, usableBy, visibleTo } from '@/lib/model/access';
import { type Change, netChanges } from '@/lib/model/change';
import type { Read } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { listBriefly } from '@/lib/model/validate';
import type { Guardrail } from '@/lib/policy/guardrails/guardrail';
import { quoted } from '@/lib/policy/parsed';

import type { GuardrailFields, ScopedGuardrail, ShownGuardrail } from './schema';

type Scope = Pick<GuardrailFields, 'project_id' | 'security_group'>;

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

/** Refuses a name that would bind nothing, and says what may have been meant. */
export async function requireGroup(db: Db, scope: Scope): Promise<void> {
  const { security_group: name, project_id } = scope;
  if (name === null) return;
  const reach = withinReach(scope);
  if (await db.securityGroup.count({ where: { name, ...reach } })) return;

  const refuse = (message: string): never => {
    throw fieldError('InvalidInput', 'security_group', message);
  };
  // Elsewhere a group may be given by its id or as `project/name`.
  const [project, ...rest] = name.split('/');
  const qualified = { name: rest.join('/'), project: { OR: [{ name: project }, { id: project }] } };
  const meant = await db.securityGroup.findFirst({
    where: rest.length > 0 ? qualified : { id: name },
  });
  if (meant) refuse(`A guardrail takes a group's name alone. Write ${quoted(meant.name)}.`);

  const others = await db.securityGroup.groupBy({
    by: ['name'],
    where: { name: { not: '' }, ...reach },
    orderBy: { name: 'asc' },
  });
  const place = project_id === null ? 'any project' : 'that project';
  const names = listBriefly(others.map((other) => other.name));
  refuse(
    `There is no security group ${quoted(name)} in ${place}, so the guardrail would bind nothing. ` +
      `Create the group first, or choose one of: ${names}.`,
  );
}

/** Call when a guardrail gets its group's name: a rename that is under way has not seen it. */
export async function bindNamedGroups(db: Db, guardrail: Scope & { id: string }): Promise<void> {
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

/** Selects the groups that the interfaces of the guardrail's project can be in. */
function withinReach({ project_id }: Scope): Prisma.SecurityGroupWhereInput {
  return project_id === null ? {} : usableBy(project_id);
}

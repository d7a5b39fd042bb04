import { isOperator } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import { anyOf, insertRows, kysely } from '@/lib/db/query';
import { authorize, namedProject, notFound, visibleTo } from '@/lib/model/access';
import { announceCreate } from '@/lib/model/announce';
import type { Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { ruleCreate, type SecurityGroupRule } from '@/lib/model/schemas/rules';
import { newRow } from '@/lib/model/schemas/standard';
import { checkLimit, validate } from '@/lib/model/validate';

import { eachItem } from '../common/bulk';
import { enforceQuota } from '../common/quotas';
import { claimReferences, findDuplicate, refuseDuplicates, toColumns } from './checks';
import { presentRule } from './read';

export async function createRule(write: Write, input: unknown): Promise<SecurityGroupRule> {
  const [rule] = await createRules(write, [input]);
  return rule as SecurityGroupRule;
}

/** Creates all of the rules or none, in any number of groups. A rule belongs to its group's project. */
export async function createRules(
  write: Write,
  inputs: readonly unknown[],
): Promise<SecurityGroupRule[]> {
  authorize(write, 'policy:write');
  checkLimit('security_group_rules', inputs.length, write.limits.bulkItems, 'items in one call');
  const drafts = await eachItem(inputs, (input) => {
    const given = validate(ruleCreate, input);
    namedProject(write, given);
    return { given, columns: toColumns(given) };
  });

  const groupIds = [...new Set(drafts.map(({ given }) => given.security_group_id))];
  const projectOfGroup = await openGroups(write, groupIds);
  const rows = drafts.map(({ given, columns }): Prisma.RuleModel => {
    const groupId = given.security_group_id;
    const projectId =
      projectOfGroup.get(groupId) ?? notFound('Security group', groupId, 'security_group_id');
    return {
      security_group_id: groupId,
      ...newRow(projectId, given),
      ...columns,
      expires_at: given.expires_at ?? null,
      managed_by: write.manager ?? null,
      revision_number: 0,
    };
  });

  const projectIds = new Set(projectOfGroup.values());
  for (const projectId of projectIds) {
    const own = rows.filter((row) => row.project_id === projectId);
    await claimReferences(write, projectId, own);
  }
  refuseDuplicates(rows, await findDuplicate(write, rows));
  await insertRows(write.db, 'securitygrouprules', rows);
  for (const projectId of projectIds) await enforceQuota(write, projectId, 'security_group_rule');
  await reviseGroups(write, groupIds);
  return rows.map((row) => announceCreate(write, 'rule', presentRule(row)));
}

/** A group is shown with its rules, so its revision rises when they change. */
export async function reviseGroups(write: Write, ids: string[]): Promise<void> {
  await kysely(write.db)
    .updateTable('securitygroups')
    .set((eb) => ({ revision_number: eb('revision_number', '+', 1), updated_at: new Date() }))
    .where('id', '=', anyOf(ids))
    .execute();
}

function findGroups({ db }: Write, ids: string[]): Promise<{ id: string; project_id: string }[]> {
  return db.securityGroup.findMany({
    where: { id: { in: ids } },
    select: { id: true, project_id: true },
  });
}

async function projectsToLock(write: Write, groupIds: string[]): Promise<string[]> {
  if (!isOperator(write.actor)) return [write.actor.projectId];
  return [...new Set((await findGroups(write, groupIds)).map((group) => group.project_id))].sort();
}

/** Locks the groups' projects, and gives the project of each group that exists for the caller. */
async function openGroups(write: Write, ids: string[]): Promise<Map<string, string>> {
  const { actor, db } = write;
  const projectIds = await projectsToLock(write, ids);
  for (const projectId of projectIds) await write.lock(projectId);
  const groups = await findGroups(write, ids);

  const isOwn = (group: { project_id: string }): boolean => projectIds.includes(group.project_id);
  const others = groups.filter((group) => !isOwn(group)).map(({ id }) => id);
  const where = { id: { in: others }, ...visibleTo(actor) };
  if (others.length > 0 && (await db.securityGroup.count({ where })) > 0) {
    const message = 'Only the project that shared a security group can add rules to it.';
    throw new ServiceError('PolicyNotAuthorized', message);
  }
  return new Map(groups.filter(isOwn).map((group) => [group.id, group.project_id]));
}

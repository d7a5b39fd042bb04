import { isOperator } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';

import { authorize, namedProject, notFound, visibleTo } from '../access';
import { announceCreate } from '../announce';
import { BATCH_SIZE, insertRows } from '../batches';
import { eachItem } from '../bulk';
import type { Write } from '../context';
import { ServiceError } from '../errors';
import { enforceQuota } from '../quotas/quotas';
import { newRow } from '../standard';
import { together } from '../together';
import { checkLimit, validate } from '../validate';
import { claimReferences, findDuplicate, refuseDuplicates, toColumns } from './checks';
import { presentRule } from './read';
import { ruleCreate, type SecurityGroupRule } from './schema';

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
  const owners = await projectsToLock(write, groupIds);
  const keys = drafts.map(({ given, columns }) => ({
    security_group_id: given.security_group_id,
    fingerprint: columns.fingerprint,
  }));
  const [projectOfGroup, duplicate] = await together([
    openGroups(write, groupIds, owners),
    findDuplicate(write, keys),
  ]);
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
  refuseDuplicates(rows, duplicate);
  const inserted = insertRows(write.db, 'securitygrouprules', rows);
  // Only a first batch is sent at once, and the quota must count them all.
  if (rows.length > BATCH_SIZE) await inserted;
  await together([
    inserted,
    ...[...projectIds].map((projectId) => enforceQuota(write, projectId, 'security_group_rule')),
    reviseGroups(write, groupIds),
  ]);
  return rows.map((row) => announceCreate(write, 'rule', presentRule(row)));
}

/** A group is shown with its rules, so its revision rises when they change. */
export async function reviseGroups(write: Write, ids: string[]): Promise<void> {
  await write.db.sql`
    UPDATE securitygroups SET revision_number = revision_number + 1, updated_at = ${new Date()}
    WHERE id = ANY(${ids}::text[])`;
}

function findGroups({ db }: Write, ids: string[]): Promise<{ id: string; project_id: string }[]> {
  return db.sql`SELECT id, project_id FROM securitygroups WHERE id = ANY(${ids}::text[])`;
}

async function projectsToLock(write: Write, groupIds: string[]): Promise<string[]> {
  if (!isOperator(write.actor)) return [write.actor.projectId];
  return [...new Set((await findGroups(write, groupIds)).map((group) => group.project_id))].sort();
}

/**
 * Gives the project of each group that exists for the caller. The locks are sent before anything
 * is awaited, so a statement that follows the call runs under them.
 */
async function openGroups(
  write: Write,
  ids: string[],
  projectIds: string[],
): Promise<Map<string, string>> {
  const { actor, db } = write;
  const locks = projectIds.map((projectId) => write.lock(projectId));
  const [, groups] = await together([together(locks), findGroups(write, ids)]);

  const isOwn = (group: { project_id: string }): boolean => projectIds.includes(group.project_id);
  const others = groups.filter((group) => !isOwn(group)).map(({ id }) => id);
  const where = { id: { in: others }, ...visibleTo(actor) };
  if (others.length > 0 && (await db.securityGroup.count({ where })) > 0) {
    const message = 'Only the project that shared a security group can add rules to it.';
    throw new ServiceError('PolicyNotAuthorized', message);
  }
  return new Map(groups.filter(isOwn).map((group) => [group.id, group.project_id]));
}

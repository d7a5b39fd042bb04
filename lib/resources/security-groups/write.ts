import { isOperator } from '@/lib/auth/permissions';
import { openForChange, openProject } from '@/lib/model/access';
import { announceDelete, announceUpdate } from '@/lib/model/announce';
import type { Target, Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import {
  type SecurityGroup,
  securityGroupCreate,
  securityGroupUpdate,
} from '@/lib/model/schemas/security-groups';
import { nextRevision } from '@/lib/model/schemas/standard';
import { validate } from '@/lib/model/validate';

import {
  asUsers,
  refuseIfPoliciesName,
  refuseIfUsed,
  type User,
  USER_COLUMNS,
} from '../common/in-use';
import { refuseIfManaged } from '../common/managed';
import { enforceQuota } from '../common/quotas';
import { reviseGroups } from '../rules/create';
import { presentRule } from '../rules/read';
import { DEFAULT_GROUP_NAME, ensureDefaultGroup, insertGroup } from './default-group';
import { getSecurityGroup } from './read';

export async function createSecurityGroup(write: Write, input: unknown): Promise<SecurityGroup> {
  const given = validate(securityGroupCreate, input);
  const projectId = await openProject(write, given);
  refuseDefaultName(given.name);
  const group = await insertGroup(write, projectId, given);
  await enforceQuota(write, projectId, 'security_group');
  await enforceQuota(write, projectId, 'security_group_rule');
  return group;
}

export async function updateSecurityGroup(
  write: Write,
  target: Target,
  input: unknown,
): Promise<SecurityGroup> {
  const before = await openForChange(write, target, getSecurityGroup);
  const given = validate(securityGroupUpdate, input);
  if (given.name !== undefined && given.name !== before.name) {
    if (before.name === DEFAULT_GROUP_NAME) {
      const message = 'The default security group cannot be renamed.';
      throw fieldError('SecurityGroupCannotUpdateDefault', 'name', message);
    }
    refuseDefaultName(given.name);
  }
  if (given.stateful !== undefined && given.stateful !== before.stateful) {
    await write.lock(before.id);
    refuseIfUsed(write, await membersOf(write, before.id), {
      code: 'SecurityGroupInUse',
      subject: `Security group ${before.name || before.id}`,
      remedy: 'It can change between stateful and stateless only while it has no members.',
    });
  }
  const data = { ...given, ...nextRevision() };
  await write.db.securityGroup.updateMany({ where: { id: before.id }, data });
  return announceUpdate(write, 'security_group', before, await getSecurityGroup(write, before.id));
}

/** An operator may delete a default group, which puts a fresh one in its place. */
export async function deleteSecurityGroup(write: Write, target: Target): Promise<void> {
  const before = await openForChange(write, target, getSecurityGroup);
  await refuseIfManaged(write, before);
  const isDefault = before.name === DEFAULT_GROUP_NAME;
  if (isDefault && !isOperator(write.actor)) {
    const message = 'The default security group cannot be deleted. Delete its rules instead.';
    throw new ServiceError('SecurityGroupCannotRemoveDefault', message);
  }
  await removeGroup(write, before);
  if (isDefault) await ensureDefaultGroup(write, before.project_id);
}

/** The owner's rules that name the group as their remote go with it; another project's stop it. */
export async function removeGroup(write: Write, group: SecurityGroup): Promise<void> {
  const { db } = write;
  await write.lock(group.id);
  const refusal = {
    code: 'SecurityGroupInUse',
    subject: `Security group ${group.name || group.id}`,
  } as const;
  await refuseIfPoliciesName(write, { remote_group_id: group.id }, refusal);
  const members = await membersOf(write, group.id);
  const borrowers = await db.securityGroup.findMany({
    where: {
      project_id: { not: group.project_id },
      rules: { some: { remote_group_id: group.id } },
    },
    select: USER_COLUMNS,
  });
  refuseIfUsed(write, [...members, ...asUsers('security_group', borrowers)], {
    ...refusal,
    remedy: 'It can be deleted once no interface is in it and no other project names it in a rule.',
  });

  const referring = await db.rule.findMany({
    where: { remote_group_id: group.id, security_group_id: { not: group.id } },
  });
  await db.rule.deleteMany({ where: { remote_group_id: group.id } });
  await reviseGroups(write, [...new Set(referring.map((rule) => rule.security_group_id))]);
  await db.securityGroup.delete({ where: { id: group.id } });
  for (const rule of referring) announceDelete(write, 'rule', presentRule(rule));
  announceDelete(write, 'security_group', group);
}

async function membersOf({ db }: Write, groupId: string): Promise<User[]> {
  const where = { memberships: { some: { security_group_id: groupId } } };
  return asUsers('interface', await db.interface.findMany({ where, select: USER_COLUMNS }));
}

function refuseDefaultName(name: string | undefined): void {
  if (name?.toLowerCase() !== DEFAULT_GROUP_NAME) return;
  const message = 'The project already has its default security group. Choose another name.';
  throw fieldError('SecurityGroupDefaultAlreadyExists', 'name', message);
}

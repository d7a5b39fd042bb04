// These judge what was announced, so they hold for every way of writing.
import { isDeepStrictEqual } from 'node:util';

import { isOperator } from '@/lib/auth/permissions';
import { type Change, netChanges } from '@/lib/model/change';
import type { ChangeListener, Write } from '@/lib/model/context';
import { fieldError, type ServiceError } from '@/lib/model/errors';
import { loadOperatorPolicies } from '@/lib/model/load-operator-policies';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { findExemption, mayGrowRemote } from '@/lib/policy/operator/exemption';
import { appliesTo, type OperatorPolicy } from '@/lib/policy/operator/policy';
import { quoted } from '@/lib/policy/parsed';

/** Refuses what would take an interface out from under an operator policy, or change what a policy means. */
export const guardOperatorPolicies: ChangeListener = async (write, changes) => {
  await refuseRenames(write, changes);
  if (isOperator(write.actor)) return;
  await refuseEditsOfLists(write, changes);
  const moved = netChanges(changes, 'interface').flatMap(({ before, after }) =>
    after && !isDeepStrictEqual(standingOf(before), standingOf(after)) ? { before, after } : [],
  );
  if (moved.length === 0) return;
  const policies = await loadWithFormerGroups(write, changes);
  for (const { before, after } of moved) {
    refuseChangeOfScope(policies, before, after);
    refuseChangeOfRemotes(policies, before, after);
  }
};

/** One write may empty a policy's group and then delete or rename it, as a cluster does. */
async function loadWithFormerGroups(
  { db }: Write,
  changes: readonly Change[],
): Promise<OperatorPolicy[]> {
  const policies = await loadOperatorPolicies(db);
  const former = netChanges(changes, 'security_group').flatMap(({ before, after }) =>
    before && before.name !== after?.name ? before : [],
  );
  if (former.length === 0) return policies;
  const scopes = await db.operatorPolicy.findMany({ select: { id: true, security_group: true } });
  const names = new Map(scopes.map(({ id, security_group }) => [id, security_group]));
  return policies.map((policy) => {
    const ids = former.filter(({ name }) => name === names.get(policy.id)).map(({ id }) => id);
    return { ...policy, groupIds: policy.groupIds && [...policy.groupIds, ...ids] };
  });
}

/** A policy knows its group by name, so a new name would move all its members at once. */
async function refuseRenames(write: Write, changes: readonly Change[]): Promise<void> {
  for (const { id, before, after } of netChanges(changes, 'security_group')) {
    if (!before || !after || before.name === after.name) continue;
    const where = { security_group: { in: [before.name, after.name] } };
    for (const { name, project_id, security_group } of await write.db.operatorPolicy.findMany({
      where,
    })) {
      await write.lock(id);
      const inScope = { security_group_id: id, interface: project_id ? { project_id } : {} };
      if (!(await write.db.membership.count({ where: inScope }))) continue;
      const policy = titleFor(after.project_id, { name, projectId: project_id });
      const message =
        `${policy} applies to the members of groups named ${quoted(security_group ?? '')}. ` +
        'A group with members can neither take that name nor give it up.';
      throw fieldError('SecurityGroupInUse', 'name', message);
    }
  }
}

async function refuseEditsOfLists({ db, actor }: Write, changes: readonly Change[]): Promise<void> {
  const refuse = async (
    field: 'ports' | 'addresses',
    noun: string,
    some: object,
  ): Promise<void> => {
    const policy = await db.operatorPolicy.findFirst({ where: { rules: { some } } });
    if (!policy) return;
    const title = titleFor(actor.projectId, { name: policy.name, projectId: policy.project_id });
    throw denied(
      field,
      `${title} names this ${noun}, so only an operator can change its ${field}.`,
    );
  };
  for (const { id, before, after } of netChanges(changes, 'port_group')) {
    if (before && after && !isDeepStrictEqual(before.ports, after.ports))
      await refuse('ports', 'port group', { port_group_id: id });
  }
  for (const { id, before, after } of netChanges(changes, 'address_group')) {
    if (before && after && !isDeepStrictEqual(before.addresses, after.addresses))
      await refuse('addresses', 'address group', { remote_address_group_id: id });
  }
}

function refuseChangeOfScope(
  policies: readonly OperatorPolicy[],
  before: Interface | undefined,
  { project_id: projectId, security_groups }: Interface,
): void {
  const was = { projectId, groupIds: before?.security_groups ?? [] };
  const is = { projectId, groupIds: security_groups };
  const left = policies.find((policy) => appliesTo(policy, was) && !appliesTo(policy, is));
  if (left) {
    const message = `${titleFor(projectId, left)} applies to this interface through a security group, so only an operator can take it out.`;
    throw denied('security_groups', message);
  }
  const exemption = findExemption(policies, was, is);
  if (!exemption) return;
  const message =
    `${titleFor(projectId, exemption.by)} exempts the members of one of these groups from policy ${quoted(exemption.from.name)}, ` +
    'so only an operator can put an interface in it.';
  throw denied('security_groups', message);
}

/** A group that a rule names as its remote stands for its members' addresses. */
function refuseChangeOfRemotes(
  policies: readonly OperatorPolicy[],
  before: Interface | undefined,
  after: Interface,
): void {
  const [was, is] = [standingOf(before), standingOf(after)];
  const gainsAddress = is.addresses.some((address) => !was.addresses.includes(address));
  for (const policy of policies) {
    for (const rule of policy.rules) {
      const { remote } = rule;
      if (remote.kind !== 'group') continue;
      const [wasIn, isIn] = [was.groups.includes(remote.id), is.groups.includes(remote.id)];
      const start = `${titleFor(after.project_id, policy)} names one of this interface's groups as a remote, so only an operator can`;
      if (wasIn && !isIn) throw denied('security_groups', `${start} take it out.`);
      if (!isIn || (wasIn && !gainsAddress)) continue;
      if (!mayGrowRemote(policies, rule, after.project_id)) {
        throw denied('security_groups', `${start} add an interface or an address to that group.`);
      }
    }
  }
}

function standingOf(port: Interface | undefined): Record<'groups' | 'addresses', string[]> {
  const held = port ? [...port.fixed_ips, ...port.allowed_address_pairs] : [];
  return {
    groups: port?.security_groups ?? [],
    addresses: held.map(({ ip_address }) => ip_address),
  };
}

/** A project knows only the policies that can apply in it. */
function titleFor(projectId: string, policy: Pick<OperatorPolicy, 'name' | 'projectId'>): string {
  const isKnown = policy.projectId === null || policy.projectId === projectId;
  return isKnown ? `Operator policy ${quoted(policy.name)}` : 'An operator policy';
}

function denied(field: string, message: string): ServiceError {
  return fieldError('PolicyNotAuthorized', field, message);
}

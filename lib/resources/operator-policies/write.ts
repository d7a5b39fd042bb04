import { isDeepStrictEqual } from 'node:util';

import { insertRows } from '@/lib/db/query';
import { authorize, notFound } from '@/lib/model/access';
import type { Target, Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import {
  type OperatorPolicyFields,
  operatorPolicyInput,
  policyOrder,
  type ShownOperatorPolicy,
  type ShownOperatorRule,
} from '@/lib/model/schemas/operator-policies';
import { nextRevision } from '@/lib/model/schemas/standard';
import { checkLimit, validate } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';

import { SWITCH_LIST_LOCK } from '../binding/locks';
import { requireNamedGroup } from '../common/named-group';
import { getOperatorPolicy, listOperatorPolicies, presentRule } from './read';
import { type RuleRow, toRuleRows } from './rule-rows';

/** Held by whoever changes an operator policy. */
export async function openOperatorPolicies(write: Write): Promise<void> {
  authorize(write, 'policies:manage');
  await write.lock('operator policies');
}

export async function createOperatorPolicy(
  write: Write,
  input: unknown,
): Promise<ShownOperatorPolicy> {
  await openOperatorPolicies(write);
  const id = crypto.randomUUID();
  const { rules, ...fields } = await checkFields(write, input);
  const rows = await toRuleRows(write, id, rules);
  await write.db.operatorPolicy.createMany({ data: { id, ...fields } });
  await storeRules(write, id, rows);
  return announce(write, id, undefined, await getOperatorPolicy(write, id));
}

export async function replaceOperatorPolicy(
  write: Write,
  target: Target,
  input: unknown,
): Promise<ShownOperatorPolicy> {
  const before = await openOne(write, target);
  const { id } = before;
  const { rules, ...fields } = await checkFields(write, input, before);
  const rows = await toRuleRows(write, id, rules);
  if (isDeepStrictEqual(before, { ...before, ...fields, rules: rows.map(presentRule) }))
    return before;
  await storeRules(write, id, rows);
  return revise(write, before, fields);
}

export async function deleteOperatorPolicy(write: Write, target: Target): Promise<void> {
  const before = await openOne(write, target);
  await write.db.operatorPolicy.delete({ where: { id: before.id } });
  await announce(write, before.id, before, undefined);
}

/** Deals out the priorities that are in use, in the order given. */
export async function reorderOperatorPolicies(
  write: Write,
  input: unknown,
): Promise<ShownOperatorPolicy[]> {
  await openOperatorPolicies(write);
  const { ids } = validate(policyOrder, input);
  const policies = await listOperatorPolicies(write);
  if (!isDeepStrictEqual(ids.toSorted(), policies.map(({ id }) => id).sort())) {
    const message =
      'ids must list every operator policy once. One may have come or gone meanwhile.';
    throw fieldError('Conflict', 'ids', message);
  }
  for (const policy of policies) {
    const priority = policies[ids.indexOf(policy.id)]?.priority;
    if (priority !== policy.priority) await revise(write, policy, { priority });
  }
  return listOperatorPolicies(write);
}

/** Looks only once it holds the lock: another server may have been first, or an operator added time. */
export async function removeExpiredOperatorRules(write: Write): Promise<ShownOperatorRule[]> {
  await openOperatorPolicies(write);
  const where = { expires_at: { lte: new Date() } };
  const expired = await write.db.operatorRule.findMany({ where });
  for (const policy_id of new Set(expired.map((rule) => rule.policy_id))) {
    const before = await getOperatorPolicy(write, policy_id);
    await write.db.operatorRule.deleteMany({ where: { ...where, policy_id } });
    await revise(write, before, {});
  }
  return expired.map(presentRule);
}

async function revise(
  write: Write,
  before: ShownOperatorPolicy,
  fields: Partial<Omit<OperatorPolicyFields, 'rules'>>,
): Promise<ShownOperatorPolicy> {
  const { id } = before;
  await write.db.operatorPolicy.updateMany({
    where: { id },
    data: { ...fields, ...nextRevision() },
  });
  return announce(write, id, before, await getOperatorPolicy(write, id));
}

async function announce<After extends ShownOperatorPolicy | undefined>(
  write: Write,
  id: string,
  before: ShownOperatorPolicy | undefined,
  after: After,
): Promise<After> {
  // Every other write pins this before its checks, so each either sees the policy or is seen by ours.
  await write.lock(SWITCH_LIST_LOCK);
  write.announce({ kind: 'operator_policy', id, projectId: null, before, after });
  return after;
}

async function storeRules(write: Write, policyId: string, rows: readonly RuleRow[]): Promise<void> {
  await write.db.operatorRule.deleteMany({ where: { policy_id: policyId } });
  await insertRows(write.db, 'operator_rules', rows);
}

async function openOne(write: Write, { id, revision }: Target): Promise<ShownOperatorPolicy> {
  await openOperatorPolicies(write);
  const policy = await getOperatorPolicy(write, id);
  if (revision !== undefined && revision !== policy.revision_number) {
    const message = `This was changed meanwhile: it is at revision ${policy.revision_number}, not ${Number(revision)}.`;
    throw new ServiceError('RevisionNumberConstraintFailed', message);
  }
  return policy;
}

async function checkFields(
  write: Write,
  input: unknown,
  before?: ShownOperatorPolicy,
): Promise<OperatorPolicyFields> {
  const fields = validate(operatorPolicyInput, input);
  const { name, project_id, security_group, rules } = fields;
  checkLimit('rules', rules.length, write.limits.operatorRules, 'operator rules in all');
  if (name !== before?.name && (await write.db.operatorPolicy.count({ where: { name } }))) {
    throw fieldError(
      'Conflict',
      'name',
      `An operator policy named ${quoted(name)} already exists.`,
    );
  }
  if (project_id !== null) {
    await write.pin(project_id);
    const exists = await write.db.project.count({ where: { id: project_id } });
    if (!exists) notFound('Project', project_id, 'project_id');
  }
  // A member who deletes the group once it is empty must not stop an operator's next apply.
  if (project_id !== before?.project_id || security_group !== before.security_group) {
    await requireNamedGroup(write.db, fields, 'policy');
  }
  return fields;
}

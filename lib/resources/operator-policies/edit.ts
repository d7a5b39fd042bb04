// The panel changes one thing at a time. Each of these replaces the whole policy, as the API does.
import { z } from 'zod';

import type { Target, Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import {
  operatorPolicyInput,
  operatorRuleOutput,
  type ShownOperatorPolicy,
  type ShownOperatorRule,
} from '@/lib/model/schemas/operator-policies';
import { uuid, validate } from '@/lib/model/validate';

import { draftsOf } from '../rules/save-from-editor';
import { getOperatorPolicy, listOperatorPolicies } from './read';
import { openOperatorPolicies, reorderOperatorPolicies, replaceOperatorPolicy } from './write';

/** All of a policy but its rules. */
export const policyHeading = operatorPolicyInput.omit({ rules: true });

/** The rule that another goes in front of. Null for the end. */
const nextRule = uuid.nullable();
const editorInput = z.looseObject({ action: operatorRuleOutput.shape.action, next: nextRule });
const seenPolicies = z.array(z.object({ id: uuid, revision: z.int() }));

export async function updatePolicyHeading(
  write: Write,
  target: Target,
  input: unknown,
): Promise<ShownOperatorPolicy> {
  const { rules } = await open(write, target);
  return replaceOperatorPolicy(write, target, { ...validate(policyHeading, input), rules });
}

/** Saves the rule editor's form, in place of a rule if one is given. Several remotes make several rules. */
export async function saveOperatorRule(
  write: Write,
  target: Target,
  ruleId: string | null,
  input: unknown,
): Promise<ShownOperatorPolicy> {
  const policy = await open(write, target);
  const { action, next, ...form } = validate(editorInput, input);
  const drafts = await draftsOf(write, write.actor.projectId, form);
  const added = drafts.map((draft) => ({ ...draft, action }));
  return replaceRules(write, policy, placed(policy, ruleId, added, next));
}

export async function moveOperatorRule(
  write: Write,
  target: Target,
  ruleId: string,
  next: unknown,
): Promise<ShownOperatorPolicy> {
  const policy = await open(write, target);
  const moved = policy.rules.filter(({ id }) => id === ruleId);
  return replaceRules(write, policy, placed(policy, ruleId, moved, validate(nextRule, next)));
}

export async function deleteOperatorRule(
  write: Write,
  target: Target,
  ruleId: string,
): Promise<ShownOperatorPolicy> {
  const policy = await open(write, target);
  return replaceRules(write, policy, policy.rules.toSpliced(indexOf(policy.rules, ruleId), 1));
}

/** Takes every policy in its new order, with the revision that the operator saw. */
export async function reorderSeenPolicies(write: Write, input: unknown): Promise<void> {
  await openOperatorPolicies(write);
  const seen = new Map(validate(seenPolicies, input).map(({ id, revision }) => [id, revision]));
  const policies = await listOperatorPolicies(write);
  if (policies.some(({ id, revision_number }) => seen.get(id) !== revision_number)) {
    throw changedMeanwhile();
  }
  await reorderOperatorPolicies(write, { ids: [...seen.keys()] });
}

/** Checks the revision first: a rule that went meanwhile makes a stale edit, not a missing page. */
async function open(write: Write, { id, revision }: Target): Promise<ShownOperatorPolicy> {
  await openOperatorPolicies(write);
  const policy = await getOperatorPolicy(write, id);
  if (revision !== undefined && revision !== policy.revision_number) throw changedMeanwhile();
  return policy;
}

function placed(
  { rules }: ShownOperatorPolicy,
  replacedId: string | null,
  added: readonly Pick<ShownOperatorRule, 'direction'>[],
  next: string | null,
): object[] {
  const was = replacedId === null ? undefined : indexOf(rules, replacedId);
  const others = rules.filter(({ id }) => id !== replacedId);
  // Among the other direction's rules its place means nothing, so it keeps the one that it has.
  const follower = others.slice(was).find(({ direction }) => direction === added[0]?.direction);
  const stays = was !== undefined && (follower?.id ?? null) === next;
  const at = stays ? was : next === null ? others.length : indexOf(others, next);
  return [...others.slice(0, at), ...added, ...others.slice(at)];
}

function indexOf(rules: readonly ShownOperatorRule[], ruleId: string): number {
  const index = rules.findIndex(({ id }) => id === ruleId);
  if (index < 0) throw new ServiceError('Conflict', 'That rule is not in the policy.');
  return index;
}

function replaceRules(
  write: Write,
  { id, name, description, priority, project_id, security_group }: ShownOperatorPolicy,
  rules: readonly object[],
): Promise<ShownOperatorPolicy> {
  const heading = { name, description, priority, project_id, security_group };
  return replaceOperatorPolicy(write, { id }, { ...heading, rules });
}

function changedMeanwhile(): ServiceError {
  return new ServiceError('RevisionNumberConstraintFailed', 'A policy was changed meanwhile.');
}

'use server';

import { closeGuardrail } from '@/lib/analysis/guardrails/close';
import type { Target } from '@/lib/model/context';
import type { Subject } from '@/lib/model/subject';
import {
  deleteOperatorRule,
  moveOperatorRule,
  reorderSeenPolicies,
  saveOperatorRule,
  updatePolicyHeading,
} from '@/lib/resources/operator-policies/edit';
import {
  createOperatorPolicy,
  deleteOperatorPolicy,
} from '@/lib/resources/operator-policies/write';

import { checkedId, checkedTarget, perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

type Saved = ActionResult<{ id: string }>;

const WATCHED = { settle: ({ id }: { id: string }): Subject => ({ kind: 'operator_policy', id }) };

export async function createOperatorPolicyAction(
  body: unknown,
  context: ActionContext,
): Promise<Saved> {
  return perform(context, (write) => createOperatorPolicy(write, body), WATCHED);
}

export async function closeGuardrailAction(
  guardrail: Target,
  heading: unknown,
  context: ActionContext,
): Promise<Saved> {
  return perform(
    context,
    (write) => closeGuardrail(write, checkedTarget(guardrail), heading),
    WATCHED,
  );
}

export async function updateOperatorPolicyAction(
  target: Target,
  heading: unknown,
  context: ActionContext,
): Promise<Saved> {
  return perform(
    context,
    (write) => updatePolicyHeading(write, checkedTarget(target), heading),
    WATCHED,
  );
}

export async function deleteOperatorPolicyAction(
  target: Target,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => deleteOperatorPolicy(write, checkedTarget(target)), {
    refresh: false,
  });
}

export async function reorderOperatorPoliciesAction(
  order: Target[],
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => reorderSeenPolicies(write, order));
}

export async function saveOperatorRuleAction(
  policy: Target,
  ruleId: string | null,
  form: unknown,
  context: ActionContext,
): Promise<Saved> {
  return perform(
    context,
    (write) =>
      saveOperatorRule(
        write,
        checkedTarget(policy),
        ruleId === null ? null : checkedId(ruleId),
        form,
      ),
    WATCHED,
  );
}

export async function moveOperatorRuleAction(
  policy: Target,
  ruleId: string,
  next: string | null,
  context: ActionContext,
): Promise<Saved> {
  return perform(
    context,
    (write) => moveOperatorRule(write, checkedTarget(policy), checkedId(ruleId), next),
    WATCHED,
  );
}

export async function deleteOperatorRuleAction(
  policy: Target,
  ruleId: string,
  context: ActionContext,
): Promise<Saved> {
  return perform(
    context,
    (write) => deleteOperatorRule(write, checkedTarget(policy), checkedId(ruleId)),
    WATCHED,
  );
}

'use server';

import type { Target } from '@/lib/model/context';
import type { Subject } from '@/lib/model/subject';
import { deleteRule } from '@/lib/resources/rules/change';
import { getRule } from '@/lib/resources/rules/read';
import { createFromEditor, updateFromEditor } from '@/lib/resources/rules/save-from-editor';
import {
  createSecurityGroup,
  deleteSecurityGroup,
  updateSecurityGroup,
} from '@/lib/resources/security-groups/write';

import { checkedId, checkedTarget, perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

type Saved = ActionResult<{ id: string }>;

function subjectOf({ id }: { id: string }): Subject {
  return { kind: 'security_group', id };
}

function groupOf([rule]: readonly { security_group_id: string }[]): Subject | undefined {
  return rule && subjectOf({ id: rule.security_group_id });
}

export async function createSecurityGroupAction(
  body: unknown,
  context: ActionContext,
): Promise<Saved> {
  return perform(context, (write) => createSecurityGroup(write, body), { settle: subjectOf });
}

export async function updateSecurityGroupAction(
  target: Target,
  body: unknown,
  context: ActionContext,
): Promise<Saved> {
  return perform(
    context,
    async (write) => ({ id: (await updateSecurityGroup(write, checkedTarget(target), body)).id }),
    { settle: subjectOf },
  );
}

export async function deleteSecurityGroupAction(
  target: Target,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => deleteSecurityGroup(write, checkedTarget(target)), {
    refresh: false,
  });
}

export async function createRulesAction(
  groupId: string,
  form: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => createFromEditor(write, checkedId(groupId), form), {
    settle: groupOf,
  });
}

export async function updateRuleAction(
  target: Target,
  form: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => updateFromEditor(write, checkedTarget(target), form), {
    settle: groupOf,
  });
}

export async function deleteRuleAction(
  target: Target,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(
    context,
    async (write) => {
      const checked = checkedTarget(target);
      const rule = await getRule(write, checked.id);
      await deleteRule(write, checked);
      return [rule];
    },
    { settle: groupOf },
  );
}

'use server';

import { checkedId, checkedTarget, perform } from '@/app/_lib/perform';
import type { ActionResult, Intent } from '@/components/form/result';
import type { Subject } from '@/lib/enforce/types';
import type { Target } from '@/lib/services/context';
import { deleteRule } from '@/lib/services/rules/change';
import { getRule } from '@/lib/services/rules/read';
import { createFromEditor, updateFromEditor } from '@/lib/services/rules/save-from-editor';
import {
  createSecurityGroup,
  deleteSecurityGroup,
  updateSecurityGroup,
} from '@/lib/services/security-groups/write';

type Saved = ActionResult<{ id: string }>;

function subjectOf({ id }: { id: string }): Subject {
  return { kind: 'security_group', id };
}

function groupOf([rule]: readonly { security_group_id: string }[]): Subject | undefined {
  return rule && subjectOf({ id: rule.security_group_id });
}

export async function createSecurityGroupAction(body: unknown): Promise<Saved> {
  return perform((write) => createSecurityGroup(write, body), { settle: subjectOf });
}

export async function updateSecurityGroupAction(target: Target, body: unknown): Promise<Saved> {
  return perform(
    async (write) => ({ id: (await updateSecurityGroup(write, checkedTarget(target), body)).id }),
    { settle: subjectOf },
  );
}

export async function deleteSecurityGroupAction(
  target: Target,
  intent?: Intent,
): Promise<ActionResult> {
  return perform((write) => deleteSecurityGroup(write, checkedTarget(target)), {
    intent,
    refresh: false,
  });
}

export async function createRulesAction(
  groupId: string,
  form: unknown,
  intent?: Intent,
): Promise<ActionResult> {
  return perform((write) => createFromEditor(write, checkedId(groupId), form), {
    intent,
    settle: groupOf,
  });
}

export async function updateRuleAction(
  target: Target,
  form: unknown,
  intent?: Intent,
): Promise<ActionResult> {
  return perform((write) => updateFromEditor(write, checkedTarget(target), form), {
    intent,
    settle: groupOf,
  });
}

export async function deleteRuleAction(target: Target, intent?: Intent): Promise<ActionResult> {
  return perform(
    async (write) => {
      const checked = checkedTarget(target);
      const rule = await getRule(write, checked.id);
      await deleteRule(write, checked);
      return [rule];
    },
    { intent, settle: groupOf },
  );
}

'use server';

import { checkedTarget, perform } from '@/app/_lib/perform';
import type { ActionContext, ActionResult } from '@/components/form/result';
import type { Target } from '@/lib/services/context';
import {
  createGuardrail,
  deleteGuardrail,
  replaceGuardrail,
} from '@/lib/services/guardrails/write';

export async function createGuardrailAction(
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => createGuardrail(write, body));
}

export async function replaceGuardrailAction(
  target: Target,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => replaceGuardrail(write, checkedTarget(target), body));
}

export async function deleteGuardrailAction(
  target: Target,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => deleteGuardrail(write, checkedTarget(target)));
}

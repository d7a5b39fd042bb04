'use server';

import {
  createGuardrail,
  deleteGuardrail,
  replaceGuardrail,
} from '@/lib/analysis/guardrails/write';
import type { Target } from '@/lib/model/context';

import { checkedTarget, perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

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

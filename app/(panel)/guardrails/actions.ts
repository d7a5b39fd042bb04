'use server';

import { checkedTarget, perform } from '@/app/_lib/perform';
import type { ActionResult } from '@/components/form/result';
import type { Target } from '@/lib/services/context';
import {
  createGuardrail,
  deleteGuardrail,
  replaceGuardrail,
} from '@/lib/services/guardrails/write';

export async function createGuardrailAction(body: unknown): Promise<ActionResult> {
  return perform((write) => createGuardrail(write, body));
}

export async function replaceGuardrailAction(target: Target, body: unknown): Promise<ActionResult> {
  return perform((write) => replaceGuardrail(write, checkedTarget(target), body));
}

export async function deleteGuardrailAction(target: Target): Promise<ActionResult> {
  return perform((write) => deleteGuardrail(write, checkedTarget(target)));
}

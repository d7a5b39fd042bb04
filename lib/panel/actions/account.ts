'use server';

import {
  changeOwnPassword,
  createCredential,
  deleteCredential,
  type NewCredential,
  revokeMySession,
} from '@/lib/identity';

import { currentBrowser } from '../client';
import { checkedId, perform, performInSteps } from '../perform';
import type { ActionContext, ActionResult } from '../result';

export async function changePasswordAction(
  input: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  const { address } = await currentBrowser();
  return performInSteps(context, (runtime, actor) =>
    changeOwnPassword(runtime, actor, input, address),
  );
}

export async function revokeSessionAction(
  id: string,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => revokeMySession(write, id));
}

export async function createCredentialAction(
  input: unknown,
  context: ActionContext,
): Promise<ActionResult<NewCredential>> {
  return performInSteps(context, (runtime, actor) => createCredential(runtime, actor, input));
}

export async function deleteCredentialAction(
  userId: string,
  id: string,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => deleteCredential(write, checkedId(userId), checkedId(id)));
}

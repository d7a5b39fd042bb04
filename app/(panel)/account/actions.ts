'use server';

import { currentBrowser } from '@/app/_lib/client';
import { checkedId, perform, performInSteps } from '@/app/_lib/perform';
import type { ActionResult } from '@/components/form/result';
import { ServiceError } from '@/lib/services/errors';
import {
  changeOwnPassword,
  createCredential,
  deleteCredential,
  type NewCredential,
  revokeMySession,
} from '@/lib/services/identity';

export async function changePasswordAction(input: unknown): Promise<ActionResult> {
  const { address } = await currentBrowser();
  return performInSteps((runtime, actor) => changeOwnPassword(runtime, actor, input, address));
}

export async function revokeSessionAction(id: string): Promise<ActionResult> {
  return perform((write) => revokeMySession(write, id));
}

/** `projectId` is the project that the form showed; another tab may have switched since. */
export async function createCredentialAction(
  projectId: string,
  input: unknown,
): Promise<ActionResult<NewCredential>> {
  return performInSteps((runtime, actor) => {
    if (projectId === actor.projectId) return createCredential(runtime, actor, input);
    throw new ServiceError('Conflict', `You are now in ${actor.projectName}. Reload the page.`);
  });
}

export async function deleteCredentialAction(userId: string, id: string): Promise<ActionResult> {
  return perform((write) => deleteCredential(write, checkedId(userId), checkedId(id)));
}

'use server';

import { refresh } from 'next/cache';

import { signOut } from '@/app/_lib/auth';
import { perform } from '@/app/_lib/perform';
import type { ActionContext, ActionResult } from '@/components/form/result';
import { rememberProject } from '@/lib/services/identity';

/** Only links that name no project follow the choice: open pages keep their own. */
export async function chooseProjectAction(context: ActionContext): Promise<ActionResult> {
  const result = await perform(context, rememberProject, { refresh: false });
  // A refusal means that the sidebar is stale.
  if (!result.ok) refresh();
  return result;
}

export async function signOutAction(): Promise<void> {
  await signOut({ redirectTo: '/sign-in' });
}

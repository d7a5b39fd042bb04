'use server';

import { refresh } from 'next/cache';

import { rememberProject } from '@/lib/identity';

import { signOut } from '../auth';
import { perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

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

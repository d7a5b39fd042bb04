'use server';

import { revalidatePath } from 'next/cache';

import type { ActionResult } from '@/components/form/result';
import { switchSessionProject } from '@/lib/services/identity';

import { signOut } from './auth';
import { perform } from './perform';

export async function switchProject(projectId: string): Promise<ActionResult> {
  const result = await perform((write) => switchSessionProject(write, projectId), {
    refresh: false,
  });
  // Also after a refusal, which means that the list of projects is stale.
  revalidatePath('/', 'layout');
  return result;
}

export async function signOutAction(): Promise<void> {
  await signOut({ redirectTo: '/sign-in' });
}

import { cookies } from 'next/headers';
import { redirect } from 'next/navigation';
import { cache } from 'react';

import type { Actor } from '@/lib/auth/permissions';
import { sessionSecretFrom } from '@/lib/auth/session-cookie';
import { currentRuntime, noteActor } from '@/lib/runtime';
import { findSessionActor } from '@/lib/services/identity/sessions';

/** Read from the database once a request, so a change of role shows on the next one. */
export const currentActor = cache(async (): Promise<Actor | undefined> => {
  // Asking for the cookies first keeps the build, which has no runtime, from rendering the page.
  const cookie = (await cookies()).toString();
  const runtime = currentRuntime();
  const secret = await sessionSecretFrom(runtime, cookie);
  return noteActor(runtime, await findSessionActor(runtime.db, secret));
});

export async function requireActor(): Promise<Actor> {
  return (await currentActor()) ?? redirect('/sign-in');
}

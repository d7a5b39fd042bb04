import type { Actor } from '@/lib/auth/permissions';
import { sessionSecretFrom } from '@/lib/auth/session-cookie';
import type { Runtime } from '@/lib/runtime';
import { findSessionActor } from '@/lib/services/identity/sessions';
import { findToken } from '@/lib/services/identity/tokens';

/** Other sites can make a browser send its cookie: allow it only for calls that change nothing. */
export async function authenticate(
  runtime: Runtime,
  { headers }: Request,
  { allowCookie }: { allowCookie: boolean },
): Promise<Actor | undefined> {
  const token = headers.get('x-auth-token');
  if (token !== null || !allowCookie) return (await findToken(runtime.db, token))?.actor;
  return findSessionActor(runtime.db, await sessionSecretFrom(runtime, headers.get('cookie')));
}

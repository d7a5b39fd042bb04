import type { Actor } from '@/lib/auth/permissions';
import { PROJECT_PARAM } from '@/lib/auth/project-url';
import { sessionSecretFrom } from '@/lib/identity/session-cookie';
import { NO_ROLE_IN_PROJECT, sessionActorIn } from '@/lib/identity/session-project';
import { findSession } from '@/lib/identity/sessions';
import { findToken } from '@/lib/identity/tokens';
import { fieldError, ServiceError } from '@/lib/model/errors';
import type { Runtime } from '@/lib/runtime';

/** Other sites can make a browser send its cookie: allow it only for calls that change nothing. */
export async function authenticate(
  runtime: Runtime,
  { headers, method, url }: Request,
  { allowCookie }: { allowCookie: boolean },
): Promise<Actor | undefined> {
  const token = headers.get('x-auth-token');
  if (token !== null || !allowCookie) return (await findToken(runtime.db, token))?.actor;

  const secret = await sessionSecretFrom(runtime, headers.get('cookie'));
  const session = await findSession(runtime.db, secret);
  if (!session) return undefined;
  const named = new URL(url).searchParams.get(PROJECT_PARAM);
  if (named === null && method === 'POST') {
    throw fieldError('HTTPBadRequest', PROJECT_PARAM, 'This page named no project. Reload it.');
  }
  // Only an address typed or bookmarked names none, and it opens where a page's would.
  const projectId = named ?? session.startProjectId;
  const actor = await sessionActorIn(runtime.db, session, projectId);
  if (!actor) throw new ServiceError('PolicyNotAuthorized', NO_ROLE_IN_PROJECT);
  return actor;
}

import { z } from 'zod';

import type { Actor } from '@/lib/auth/permissions';
import { NO_ROLE_IN_PROJECT, sessionActorIn } from '@/lib/identity/session-project';
import { isServiceError, ServiceError } from '@/lib/model/errors';
import { currentRuntime, noteActor } from '@/lib/runtime';

import type { ActionContext, LostAccess } from './result';
import { currentSession } from './session';

const contextSchema = z.object({ projectId: z.string(), userId: z.string() });

/** It is answered as a refusal, since a redirect would take the form and its input away. */
export class AccessLost extends Error {
  constructor(readonly code: LostAccess) {
    super(code === 'NoRole' ? NO_ROLE_IN_PROJECT : 'Your session has ended. Sign in again.');
  }
}

/**
 * The user whom the page showed, with their present role in the project that it showed. The
 * request's URL will not do: Next sends a queued action to whichever page is open by then.
 */
async function actorFor(context: ActionContext): Promise<Actor> {
  const session = await currentSession();
  if (!session) throw new AccessLost('SignedOut');
  const shown = contextSchema.safeParse(context).data;
  if (!shown) {
    throw new ServiceError('HTTPBadRequest', 'This page named no project or user. Reload it.');
  }
  // Tabs share the cookie, so another may have signed in as someone else.
  if (shown.userId !== session.user.id) throw new AccessLost('SignedOut');
  const runtime = currentRuntime();
  const actor = await sessionActorIn(runtime.db, session, shown.projectId);
  if (!actor) throw new AccessLost('NoRole');
  return noteActor(runtime, actor);
}

/** Runs work as that user. If it is refused after a change of role, the refusal tells of the change. */
export async function asShownUser<T>(
  context: ActionContext,
  work: (actor: Actor) => Promise<T>,
): Promise<T> {
  const actor = await actorFor(context);
  try {
    return await work(actor);
  } catch (error) {
    const hasChanged = context.role !== undefined && context.role !== actor.role;
    if (!hasChanged || !isServiceError(error) || error.code !== 'PolicyNotAuthorized') throw error;
    const change = `Your role in ${actor.projectName} is now ${actor.role}, so nothing was saved.`;
    throw new ServiceError(error.code, `${change} ${error.message}`, error.details);
  }
}

import { cookies } from 'next/headers';
import { notFound, redirect } from 'next/navigation';
import { project } from 'next/root-params';
import { cache } from 'react';

import { type Actor, isOperator } from '@/lib/auth/permissions';
import { inProject, withoutProject } from '@/lib/auth/project-url';
import { sessionSecretFrom } from '@/lib/identity/session-cookie';
import { sessionActorIn } from '@/lib/identity/session-project';
import { findSession, type LiveSession } from '@/lib/identity/sessions';
import { currentRuntime, noteActor } from '@/lib/runtime';
import { foreignOwnerOf, projectForLink } from '@/lib/views/link-project';

import { currentUrl } from './client';
import { signInHref } from './return-path';

/** Read from the database once a request, so a change of role shows on the next one. */
export const currentSession = cache(async (): Promise<LiveSession | undefined> => {
  // Asking for the cookies first keeps the build, which has no runtime, from rendering the page.
  const cookie = (await cookies()).toString();
  const runtime = currentRuntime();
  return findSession(runtime.db, await sessionSecretFrom(runtime, cookie));
});

export async function requireSession(): Promise<LiveSession> {
  return (await currentSession()) ?? redirect(await signInHref());
}

/** The user in the project of the page's URL, or undefined if they have no role there. */
export const currentActor = cache(async (): Promise<Actor | undefined> => {
  const session = await requireSession();
  const runtime = currentRuntime();
  return noteActor(runtime, await sessionActorIn(runtime.db, session, (await project()) ?? ''));
});

/** A project that the user cannot enter reads as not existing. */
export async function requireActor(): Promise<Actor> {
  return (await currentActor()) ?? redirect((await samePageInOwnProject()) ?? notFound());
}

/** An operator sees every object from any project, so its page moves to the one that owns it. */
export const requireOwnersProject = cache(async (objectId: string): Promise<void> => {
  const [actor, { db }] = [await requireActor(), currentRuntime()];
  const owner = isOperator(actor) && (await foreignOwnerOf(db, actor, objectId));
  if (!owner || !(await sessionActorIn(db, await requireSession(), owner))) return;
  const { pathname, search } = await currentUrl();
  redirect(inProject(owner, withoutProject(pathname) + search));
});

/**
 * A link to an object may come from someone in another project, who shared it or is an operator.
 * Only the path counts, so that a list, and a form that creates something, never change project.
 */
const samePageInOwnProject = cache(async (): Promise<string | undefined> => {
  const { pathname, search } = await currentUrl();
  const path = withoutProject(pathname);
  const projectId = await projectForLink(currentRuntime().db, await requireSession(), path);
  return projectId && inProject(projectId, path + search);
});

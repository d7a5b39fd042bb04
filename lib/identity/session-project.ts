import type { Actor } from '@/lib/auth/permissions';
import type { Db } from '@/lib/db/database';
import type { Write } from '@/lib/model/context';
import { uuid } from '@/lib/model/validate';

import { actorIn } from './accounts';
import type { LiveSession } from './sessions';

/** The session's user in that very project, or undefined if they have no role there. */
export async function sessionActorIn(
  db: Db,
  { id: sessionId, user }: LiveSession,
  projectId: string,
): Promise<Actor | undefined> {
  const id = uuid.safeParse(projectId).data;
  if (!id) return undefined;
  const assigned = user.assignments.find(({ project }) => project.id === id)?.project;
  const actor = actorIn(user, assigned ?? (await db.project.findUnique({ where: { id } })));
  return actor && { ...actor, sessionId };
}

/** Reads the same whether the project is another's, is disabled or does not exist. */
export const NO_ROLE_IN_PROJECT =
  'You have no role in this project, so nothing was done. Ask an operator for one, or choose another project.';

/** Makes the actor's project the one in which links that name none open. */
export async function rememberProject({ db, actor }: Write): Promise<void> {
  await db.browserSession.updateMany({
    where: { id: actor.sessionId ?? '' },
    data: { project_id: actor.projectId },
  });
}

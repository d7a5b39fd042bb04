import type { Actor } from '@/lib/auth/permissions';
import type { Db } from '@/lib/db/database';
import { sessionActorIn } from '@/lib/identity/session-project';
import type { LiveSession } from '@/lib/identity/sessions';
import { usableBy } from '@/lib/model/access';

interface Table {
  findFirst(args: {
    where: object;
    select: { project_id: true };
  }): Promise<{ project_id: string } | null>;
}

const select = { project_id: true } as const;

const FIRST_ID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/;

/**
 * A project of the user's that can see the first object in `href`, by preference its own. There is
 * none for what they cannot see, as for what does not exist.
 */
export async function projectForLink(
  db: Db,
  session: LiveSession,
  href: string,
): Promise<string | undefined> {
  const objectId = FIRST_ID.exec(href.toLowerCase())?.[0];
  for (const projectId of objectId ? await projectsShown(db, session, objectId) : []) {
    if (await sessionActorIn(db, session, projectId)) return projectId;
  }
  return undefined;
}

/** The project that owns an object, unless the actor's own is that one or may use the object. */
export async function foreignOwnerOf(
  db: Db,
  actor: Actor,
  id: string,
): Promise<string | undefined> {
  const users = await projectsUsing(db, [actor.projectId], id);
  return users.includes(actor.projectId) ? undefined : users[0];
}

/** The owner, and then those of `candidates` that the object is shared with. */
async function projectsUsing(db: Db, candidates: Iterable<string>, id: string): Promise<string[]> {
  const shareable: Table[] = [db.securityGroup, db.portGroup, db.addressGroup, db.network];
  for (const table of [...shareable, db.interface, db.cluster] as Table[]) {
    const object = await table.findFirst({ where: { id }, select });
    if (!object) continue;
    const users = [object.project_id];
    for (const projectId of shareable.includes(table) ? candidates : []) {
      const where = { id, ...usableBy(projectId) };
      if (await table.findFirst({ where, select })) users.push(projectId);
    }
    return users;
  }
  return [];
}

/** The owner comes first. */
async function projectsShown(db: Db, session: LiveSession, id: string): Promise<string[]> {
  const mine = new Set([session.startProjectId]);
  for (const { project } of session.user.assignments) mine.add(project.id);
  const users = await projectsUsing(db, mine, id);
  if (users.length > 0) return users;

  // An entry of the activity log, or the history of something since deleted.
  const change = await db.activityChange.findFirst({
    where: { OR: [{ activity_id: id }, { object_id: id }], project_id: { not: null } },
    select: { project_id: true, activity: { select: { project_ids: true } } },
  });
  return change?.project_id ? [change.project_id, ...change.activity.project_ids] : [];
}

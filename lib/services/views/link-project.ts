import type { Db } from '@/lib/db/database';
import { usableBy } from '@/lib/services/access';
import { sessionActorIn } from '@/lib/services/identity/session-project';
import type { LiveSession } from '@/lib/services/identity/sessions';

interface Table {
  findFirst(args: {
    where: object;
    select: { project_id: true };
  }): Promise<{ project_id: string } | null>;
}

const select = { project_id: true } as const;

/**
 * The project in which to open a link that names none: its object's own, or else one that is shown
 * the object. What the user cannot see leads to the same place as what does not exist.
 */
export async function projectForLink(
  db: Db,
  session: LiveSession,
  objectId: string | undefined,
): Promise<string> {
  for (const projectId of objectId ? await projectsShown(db, session, objectId) : []) {
    if (await sessionActorIn(db, session, projectId)) return projectId;
  }
  return session.startProjectId;
}

/** The owner comes first. */
async function projectsShown(db: Db, session: LiveSession, id: string): Promise<string[]> {
  const mine = new Set([session.startProjectId]);
  for (const { project } of session.user.assignments) mine.add(project.id);

  const shareable: Table[] = [db.securityGroup, db.portGroup, db.addressGroup, db.network];
  for (const table of [...shareable, db.interface, db.cluster] as Table[]) {
    const object = await table.findFirst({ where: { id }, select });
    if (!object) continue;
    const shown = [object.project_id];
    for (const projectId of shareable.includes(table) ? mine : []) {
      const where = { id, ...usableBy(projectId) };
      if (await table.findFirst({ where, select })) shown.push(projectId);
    }
    return shown;
  }

  // An entry of the activity log, or the history of something since deleted.
  const change = await db.activityChange.findFirst({
    where: { OR: [{ activity_id: id }, { object_id: id }], project_id: { not: null } },
    select: { project_id: true, activity: { select: { project_ids: true } } },
  });
  return change?.project_id ? [change.project_id, ...change.activity.project_ids] : [];
}

import { EVERYONE } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { SharedKind } from '@/lib/model/schemas/shares';

import { canManage } from './summary';

export interface ShareRow {
  id: string;
  isEveryone: boolean;
  targetName: string;
  /** False for a share that an operator made, unless the viewer is one. */
  canRevoke: boolean;
}

export interface Sharing {
  /** The owner's name, when the object is only shared with the viewer. They see no shares. */
  sharedBy?: string;
  shares: ShareRow[];
}

/** For an object that the viewer has been allowed to read. */
export async function viewSharing(
  read: Read,
  kind: SharedKind,
  object: { id: string; project_id: string },
): Promise<Sharing> {
  const { db, actor } = read;
  if (!canManage(actor, object)) {
    const owner = await db.project.findUniqueOrThrow({ where: { id: object.project_id } });
    return { sharedBy: owner.name, shares: [] };
  }
  // The owner must see who can use the object, also through shares that an operator made.
  const shares = await db.share.findMany({ where: { object_type: kind, object_id: object.id } });
  const projects = await db.project.findMany({
    where: { id: { in: shares.map((share) => share.target_project) } },
  });
  const names = new Map(projects.map(({ id, name }) => [id, name]));
  const rows = shares.map(({ id, project_id, target_project: target }) => ({
    id,
    isEveryone: target === EVERYONE,
    targetName: names.get(target) ?? target,
    canRevoke: canManage(actor, { project_id }),
  }));
  return { shares: rows.sort((a, b) => a.targetName.localeCompare(b.targetName)) };
}

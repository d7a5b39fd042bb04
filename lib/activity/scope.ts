import { isOperator } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import { authorize, EVERYONE } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { KINDS, OBJECT_KINDS } from '@/lib/model/kinds';

export const OPERATORS_KINDS = OBJECT_KINDS.filter((kind) => KINDS[kind].audience === 'operators');

/** How much of the log a viewer may know, by their role and the shares as they are now. */
export interface Scope {
  entries: Prisma.ActivityWhereInput;
  /** The changes of the viewer's own objects. */
  own: Prisma.ActivityChangeWhereInput;
  /** Those of objects that the project was using at the time, and that are still shared with it. */
  borrowed: Prisma.ActivityChangeWhereInput;
  visible: Prisma.ActivityChangeWhereInput;
  sharedIds: ReadonlySet<string>;
}

// Inside an OR, Prisma drops an empty condition where one would expect it to match every row.
const EVERY_CHANGE = { position: { gte: 0 } };
const NO_CHANGE = { position: { lt: 0 } };

export async function scopeOf(read: Read): Promise<Scope> {
  authorize(read, 'policy:read');
  const { db, actor } = read;
  if (isOperator(actor)) {
    const own = EVERY_CHANGE;
    return { entries: {}, own, borrowed: NO_CHANGE, visible: own, sharedIds: new Set() };
  }
  const shares = await db.share.findMany({
    where: { target_project: { in: [actor.projectId, EVERYONE] } },
    select: { object_id: true },
  });
  const sharedIds = shares.map((share) => share.object_id);
  const us = { has: actor.projectId };
  const own = { project_id: actor.projectId, kind: { notIn: OPERATORS_KINDS } };
  const borrowed = { borrower_ids: us, subject_id: { in: sharedIds } };
  const visible = { OR: [own, borrowed] };
  const entries = { project_ids: us, OR: [{ affected_ids: us }, { changes: { some: visible } }] };
  return { entries, own, borrowed, visible, sharedIds: new Set(sharedIds) };
}

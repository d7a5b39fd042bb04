import type { Prisma } from '@/lib/db/database';
import { authorize, byId, notFound, ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { type Share, SHARE_ACTION, type SharedKind } from '@/lib/model/schemas/shares';

import { OWNER_FILTERS, textFilter } from '../common/filters';
import { type Listing, type ListQuery, listRows } from '../common/listing';

const filters = {
  ...OWNER_FILTERS,
  object_type: textFilter(),
  object_id: textFilter(),
  action: textFilter(),
  target_project: textFilter(),
  target_tenant: textFilter('target_project'),
};

export const shareListing: Listing = { filters, sortKeys: Object.keys(filters) };

/** A share is seen by the project that made it. Its target sees the object, not the share. */
export async function getShare(read: Read, id: string): Promise<Share> {
  authorize(read, 'policy:read');
  const row = await read.db.share.findFirst({ where: { ...byId(id), ...ownedBy(read.actor) } });
  return present(row ?? notFound('Share', id));
}

export async function listShares(read: Read, query: ListQuery = {}): Promise<Share[]> {
  authorize(read, 'policy:read');
  const rows = await listRows(shareListing, query, {
    scope: ownedBy(read.actor),
    rows: (args) => read.db.share.findMany(args),
    ids: (args) => read.db.share.findMany(args),
  });
  return rows.map(present);
}

function present(row: Prisma.ShareModel): Share {
  return {
    id: row.id,
    project_id: row.project_id,
    tenant_id: row.project_id,
    object_type: row.object_type as SharedKind,
    object_id: row.object_id,
    action: SHARE_ACTION,
    target_tenant: row.target_project,
    // Clients of the older name compare whole policies, and see a second name as a stray change.
    ...(row.speaks_tenant ? {} : { target_project: row.target_project }),
  };
}

import type { Prisma } from '@/lib/db/database';

import { authorize, byId, notFound, visibleTo } from '../access';
import type { Read } from '../context';
import { flagFilter, STANDARD_FILTERS, STANDARD_SORT_KEYS, textFilter } from '../filters';
import { type Listing, type ListQuery, listRows } from '../listing';
import { presentStandard } from '../standard';
import type { PortGroup } from './schema';

const include = {
  ranges: {
    select: { port_range_min: true, port_range_max: true },
    orderBy: [{ port_range_min: 'asc' }, { port_range_max: 'asc' }],
  },
  shares: { select: { id: true }, take: 1 },
} satisfies Prisma.PortGroupInclude;

type Row = Prisma.PortGroupGetPayload<{ include: typeof include }>;

export const portGroupListing: Listing = {
  filters: {
    ...STANDARD_FILTERS,
    name: textFilter(),
    shared: flagFilter({ shares: { some: {} } }),
  },
  sortKeys: [...STANDARD_SORT_KEYS, 'name'],
};

export async function getPortGroup(read: Read, id: string): Promise<PortGroup> {
  authorize(read, 'policy:read');
  const row = (await findOwn(read, id)) ?? (await findVisible(read, id));
  return present(row ?? notFound('Port group', id));
}

export async function listPortGroups(read: Read, query: ListQuery = {}): Promise<PortGroup[]> {
  authorize(read, 'policy:read');
  const rows = await listRows(portGroupListing, query, {
    scope: visibleTo(read.actor),
    rows: (args) => read.db.portGroup.findMany({ ...args, include }),
    ids: (args) => read.db.portGroup.findMany(args),
  });
  return rows.map(present);
}

/** The usual case, in which no share need be weighed, goes past Prisma. */
async function findOwn({ db, actor }: Read, id: string): Promise<Row | undefined> {
  const [row] = await db.sql<Row>`
    SELECT id, project_id, name, description, tags, revision_number, created_at, updated_at, managed_by,
      to_json(ARRAY(
        SELECT json_build_object('port_range_min', port_range_min, 'port_range_max', port_range_max)
        FROM security_groups_port_ranges WHERE port_group_id = g.id
        ORDER BY port_range_min, port_range_max
      )) AS ranges,
      to_json(ARRAY(
        SELECT json_build_object('id', id) FROM security_groups_port_group_rbacs
        WHERE object_id = g.id LIMIT 1
      )) AS shares
    FROM security_groups_port_groups g WHERE id = ${byId(id).id} AND project_id = ${actor.projectId}`;
  return row;
}

function findVisible({ db, actor }: Read, id: string): Promise<Row | null> {
  return db.portGroup.findFirst({ where: { ...byId(id), ...visibleTo(actor) }, include });
}

function present(row: Row): PortGroup {
  return {
    ...presentStandard(row),
    name: row.name,
    shared: row.shares.length > 0,
    ports: row.ranges,
  };
}

import type { Prisma } from '@/lib/db/database';
import { authorize, byId, notFound, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { PortGroup } from '@/lib/model/schemas/port-groups';
import { presentStandard } from '@/lib/model/schemas/standard';

import { flagFilter, STANDARD_FILTERS, STANDARD_SORT_KEYS, textFilter } from '../common/filters';
import { type Listing, type ListQuery, listRows } from '../common/listing';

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
  const row = await read.db.portGroup.findFirst({
    where: { ...byId(id), ...visibleTo(read.actor) },
    include,
  });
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

function present(row: Row): PortGroup {
  return {
    ...presentStandard(row),
    name: row.name,
    shared: row.shares.length > 0,
    ports: row.ranges,
  };
}

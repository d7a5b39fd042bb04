import type { Prisma } from '@/lib/db/database';
import { authorize, byId, notFound, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { toRange } from '@/lib/model/schemas/port-group-entries';
import type { SearchParams } from '@/lib/model/table-query';
import { compareRanges, type PortRange } from '@/lib/policy/port-set';

import { type Listing, loadListing, shareableScopes } from './listing';
import { portGroupsMatching } from './matching';
import { type GroupSummary, summarizeGroup, type WithUse, withUse } from './summary';

export interface PortGroupRow extends GroupSummary {
  entries: PortRange[];
}

type Stored = Prisma.PortGroupGetPayload<{ include: WithUse & { ranges: true } }>;

export function viewPortGroups(read: Read, params: SearchParams): Promise<Listing<PortGroupRow>> {
  const include = { ...withUse(read), ranges: true };
  return loadListing<Prisma.PortGroupWhereInput, PortGroupRow>(read, params, {
    scopes: shareableScopes(read.actor),
    matching: portGroupsMatching,
    count: (where) => read.db.portGroup.count({ where }),
    ids: (window) => read.db.portGroup.findMany(window),
    rows: async (window) =>
      (await read.db.portGroup.findMany({ ...window, include })).map((row) => present(read, row)),
  });
}

export async function viewPortGroup(read: Read, id: string): Promise<PortGroupRow> {
  authorize(read, 'policy:read');
  const include = { ...withUse(read), ranges: true };
  const row = await read.db.portGroup.findFirst({
    where: { ...byId(id), ...visibleTo(read.actor) },
    include,
  });
  return present(read, row ?? notFound('Port group', id));
}

function present(read: Read, row: Stored): PortGroupRow {
  return { ...summarizeGroup(read, row), entries: row.ranges.map(toRange).sort(compareRanges) };
}

import type { Actor } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';

import { authorize, byId, notFound, visibleTo } from '../access';
import type { Read } from '../context';
import { STANDARD_FILTERS, STANDARD_SORT_KEYS, textFilter } from '../filters';
import { type Listing, type ListQuery, listRows } from '../listing';
import { sharedFilter, sharesReaching } from '../shares/shared-flag';
import { presentStandard } from '../standard';
import type { AddressGroup } from './schema';

export function addressGroupListing(actor: Pick<Actor, 'projectId'>): Listing {
  return {
    filters: { ...STANDARD_FILTERS, name: textFilter(), shared: sharedFilter(actor) },
    sortKeys: [...STANDARD_SORT_KEYS, 'name'],
  };
}

export async function getAddressGroup(read: Read, id: string): Promise<AddressGroup> {
  authorize(read, 'policy:read');
  const row = await read.db.addressGroup.findFirst({
    where: { ...byId(id), ...visibleTo(read.actor) },
    include: { shares: { where: sharesReaching(read.actor) } },
  });
  return present(row ?? notFound('Address group', id));
}

export async function listAddressGroups(
  read: Read,
  query: ListQuery = {},
): Promise<AddressGroup[]> {
  authorize(read, 'policy:read');
  const include = { shares: { where: sharesReaching(read.actor) } };
  const rows = await listRows(addressGroupListing(read.actor), query, {
    scope: visibleTo(read.actor),
    rows: (args) => read.db.addressGroup.findMany({ ...args, include }),
    ids: (args) => read.db.addressGroup.findMany(args),
  });
  return rows.map(present);
}

function present(row: Prisma.AddressGroupGetPayload<{ include: { shares: true } }>): AddressGroup {
  return {
    ...presentStandard(row),
    name: row.name,
    shared: row.shares.length > 0,
    addresses: row.addresses,
  };
}

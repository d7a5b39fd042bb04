import type { Actor } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import { authorize, byId, notFound, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { loadAddressLists } from '@/lib/model/load-remotes';
import type { AddressGroup } from '@/lib/model/schemas/address-groups';
import { presentStandard } from '@/lib/model/schemas/standard';

import { STANDARD_FILTERS, STANDARD_SORT_KEYS, textFilter } from '../common/filters';
import { type Listing, type ListQuery, listRows } from '../common/listing';
import { sharedFilter, sharesReaching } from '../shares/shared-flag';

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
    omit: { addresses: true },
  });
  const addresses = row && (await loadAddressLists(read.db, [row.id])).get(row.id);
  return addresses ? present({ ...row, addresses }) : notFound('Address group', id);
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

import type { Actor } from '@/lib/auth/permissions';
import { authorize, byId, notFound, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { Subnet } from '@/lib/model/schemas/subnets';

import {
  flagFilter,
  integerFilter,
  STANDARD_FILTERS,
  STANDARD_SORT_KEYS,
  textFilter,
} from '../common/filters';
import { type Listing, type ListQuery, listRows } from '../common/listing';
import { presentSubnet } from '../networks/present-subnet';
import { sharesReaching } from '../shares/shared-flag';

const COLUMN_FILTERS = {
  name: textFilter(),
  network_id: textFilter(),
  ip_version: integerFilter,
  cidr: textFilter(),
  gateway_ip: textFilter(),
  enable_dhcp: flagFilter(),
};

export const subnetListing = (actor: Pick<Actor, 'projectId'>): Listing => ({
  filters: {
    ...STANDARD_FILTERS,
    ...COLUMN_FILTERS,
    shared: flagFilter({ network: { shares: { some: sharesReaching(actor) } } }),
  },
  sortKeys: [...STANDARD_SORT_KEYS, ...Object.keys(COLUMN_FILTERS)],
});

export async function getSubnet(read: Read, id: string): Promise<Subnet> {
  authorize(read, 'policy:read');
  const row = await read.db.subnet.findFirst({
    where: { ...byId(id), network: visibleTo(read.actor) },
  });
  return presentSubnet(row ?? notFound('Subnet', id));
}

export async function listSubnets(read: Read, query: ListQuery = {}): Promise<Subnet[]> {
  authorize(read, 'policy:read');
  const rows = await listRows(subnetListing(read.actor), query, {
    scope: { network: visibleTo(read.actor) },
    rows: (args) => read.db.subnet.findMany(args),
    ids: (args) => read.db.subnet.findMany(args),
  });
  return rows.map(presentSubnet);
}

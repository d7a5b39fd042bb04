import type { Actor } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';

import { authorize, byId, notFound, visibleTo } from '../access';
import type { Read } from '../context';
import {
  flagFilter,
  integerFilter,
  STANDARD_FILTERS,
  STANDARD_SORT_KEYS,
  textFilter,
} from '../filters';
import { type Listing, type ListQuery, listRows } from '../listing';
import { sharesReaching } from '../shares/shared-flag';
import { presentStandard } from '../standard';
import type { Subnet } from './schema';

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

export function presentSubnet(row: Prisma.SubnetModel): Subnet {
  return {
    ...presentStandard(row),
    name: row.name,
    network_id: row.network_id,
    ip_version: row.ip_version,
    cidr: row.cidr,
    gateway_ip: row.gateway_ip,
    enable_dhcp: row.enable_dhcp,
    allocation_pools: row.allocation_pools as Subnet['allocation_pools'],
    dns_nameservers: row.dns_nameservers,
    host_routes: row.host_routes as Subnet['host_routes'],
    ipv6_address_mode: null,
    ipv6_ra_mode: null,
    subnetpool_id: null,
    service_types: [],
  };
}

import type { Actor } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import { authorize, byId, notFound, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { type Network, PROVIDER } from '@/lib/model/schemas/networks';
import { presentStandard } from '@/lib/model/schemas/standard';

import {
  constantFilter,
  flagFilter,
  integerFilter,
  STANDARD_FILTERS,
  STANDARD_SORT_KEYS,
  statusFilter,
  textFilter,
} from '../common/filters';
import { type Listing, type ListQuery, listRows } from '../common/listing';
import { sharedFilter, sharesReaching } from '../shares/shared-flag';

const includeFor = (actor: Actor) =>
  ({
    subnets: { select: { id: true }, orderBy: [{ created_at: 'asc' }, { id: 'asc' }] },
    shares: { where: sharesReaching(actor), select: { id: true } },
  }) satisfies Prisma.NetworkInclude;

export const networkListing = (actor: Pick<Actor, 'projectId'>): Listing => ({
  filters: {
    ...STANDARD_FILTERS,
    name: textFilter(),
    status: statusFilter(() => ({ admin_state_up: true })),
    admin_state_up: flagFilter(),
    port_security_enabled: flagFilter(),
    mtu: integerFilter,
    shared: sharedFilter(actor),
    vlan_transparent: flagFilter(),
    [PROVIDER.type]: textFilter('network_type'),
    [PROVIDER.physnet]: textFilter('physical_network'),
    [PROVIDER.id]: (values, key) => ({
      segmentation_id: Object.values(integerFilter(values, key))[0],
    }),
    'router:external': constantFilter(false),
  },
  sortKeys: [...STANDARD_SORT_KEYS, 'name', 'admin_state_up', 'mtu'],
});

export async function getNetwork(read: Read, id: string): Promise<Network> {
  authorize(read, 'policy:read');
  const where = { ...byId(id), ...visibleTo(read.actor) };
  const row = await read.db.network.findFirst({ where, include: includeFor(read.actor) });
  return present(row ?? notFound('Network', id));
}

export async function listNetworks(read: Read, query: ListQuery = {}): Promise<Network[]> {
  authorize(read, 'policy:read');
  if (Object.values(PROVIDER).some((key) => query.filters?.[key])) authorize(read, 'hosts:manage');
  const rows = await listRows(networkListing(read.actor), query, {
    scope: visibleTo(read.actor),
    rows: (args) => read.db.network.findMany({ ...args, include: includeFor(read.actor) }),
    ids: (args) => read.db.network.findMany(args),
  });
  return rows.map(present);
}

function present(
  row: Prisma.NetworkGetPayload<{ include: ReturnType<typeof includeFor> }>,
): Network {
  return {
    ...presentStandard(row),
    name: row.name,
    status: row.admin_state_up ? 'ACTIVE' : 'DOWN',
    admin_state_up: row.admin_state_up,
    port_security_enabled: row.port_security_enabled,
    mtu: row.mtu,
    shared: row.shares.length > 0,
    vlan_transparent: row.vlan_transparent,
    'router:external': false,
    subnets: row.subnets.map((subnet) => subnet.id),
  };
}

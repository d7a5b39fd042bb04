import { denialReason } from '@/lib/auth/permissions';
import { describeSegment } from '@/lib/binding/model';
import type { Prisma } from '@/lib/db/database';
import { authorize, byId, notFound, ownedBy, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { Subnet } from '@/lib/model/schemas/subnets';
import {
  containing,
  loadTablePage,
  parseTableQuery,
  type SearchParams,
  type TablePage,
} from '@/lib/model/table-query';
import { presentSubnet } from '@/lib/resources/networks/present-subnet';
import { segmentOf } from '@/lib/resources/networks/segments';

import { type Listing, loadListing, shareableScopes } from './listing';
import { byLabel, idsOf, networksMatching } from './matching';
import { type ObjectSummary, summarize, WITH_PROJECT } from './summary';

export interface SubnetRow extends Subnet {
  addressesInUse: number;
}

export interface ListedNetwork extends ObjectSummary {
  admin_state_up: boolean;
  port_security_enabled: boolean;
  mtu: number;
  vlan_transparent: boolean;
  /** For operators only. */
  segment: string | undefined;
  subnets: Subnet[];
  /** Of the viewer's own interfaces, whoever owns the network. */
  interfaceCount: number;
}

export interface NetworkRow extends ListedNetwork {
  subnets: SubnetRow[];
}

export interface AttachedInterface {
  id: string;
  name: string;
  addresses: string[];
  port_security_enabled: boolean;
  enforcement_mode: string;
  isQuarantined: boolean;
  groups: { id: string; name: string }[];
}

const include = {
  ...WITH_PROJECT,
  subnets: { orderBy: [{ ip_version: 'asc' }, { created_at: 'asc' }] },
} satisfies Prisma.NetworkInclude;

export function viewNetworks(read: Read, params: SearchParams): Promise<Listing<ListedNetwork>> {
  return loadListing<Prisma.NetworkWhereInput, ListedNetwork>(read, params, {
    scopes: shareableScopes(read.actor),
    matching: (q) => networksMatching(read, q),
    count: (where) => read.db.network.count({ where }),
    ids: (window) => read.db.network.findMany(window),
    rows: async (window) => present(read, await read.db.network.findMany({ ...window, include })),
  });
}

export async function viewNetwork(
  read: Read,
  id: string,
  params: SearchParams,
): Promise<{ network: NetworkRow; interfaces: TablePage<AttachedInterface> }> {
  authorize(read, 'policy:read');
  const { db, actor } = read;
  const where = { ...byId(id), ...visibleTo(actor) };
  const [found] = await present(read, await db.network.findMany({ where, include }));
  const network = found ?? notFound('Network', id);
  const counts = await db.fixedIp.groupBy({
    by: ['subnet_id'],
    where: { subnet_id: { in: idsOf(network.subnets) }, interface: ownedBy(actor) },
    _count: true,
  });
  const inUse = new Map(counts.map((count) => [count.subnet_id, count._count]));
  const subnets = network.subnets.map((each) => ({
    ...each,
    addressesInUse: inUse.get(each.id) ?? 0,
  }));
  return {
    network: { ...network, subnets },
    interfaces: await interfacesOn(read, id, params),
  };
}

async function interfacesOn(
  { db, actor }: Read,
  networkId: string,
  params: SearchParams,
): Promise<TablePage<AttachedInterface>> {
  const query = parseTableQuery(params, ['name']);
  const text = containing(query.q);
  const where = {
    network_id: networkId,
    ...ownedBy(actor),
    OR: [...byLabel(query.q), { mac_address: text }, { fixed_ips: { some: { ip_address: text } } }],
  };
  return loadTablePage(query, await db.interface.count({ where }), async (window) => {
    const rows = await db.interface.findMany({
      ...window,
      where,
      orderBy: [{ name: query.order }, { id: query.order }],
      include: {
        fixed_ips: { orderBy: { position: 'asc' } },
        memberships: {
          select: { security_group: { select: { id: true, name: true } } },
          orderBy: { security_group: { name: 'asc' } },
        },
      },
    });
    return rows.map(
      ({
        id,
        name,
        port_security_enabled,
        enforcement_mode,
        quarantined_at,
        fixed_ips,
        memberships,
      }) => ({
        id,
        name,
        port_security_enabled,
        enforcement_mode,
        isQuarantined: quarantined_at !== null,
        addresses: fixed_ips.map(({ ip_address }) => ip_address),
        groups: memberships.map(({ security_group }) => security_group),
      }),
    );
  });
}

async function present(
  read: Read,
  rows: readonly Prisma.NetworkGetPayload<{ include: typeof include }>[],
): Promise<ListedNetwork[]> {
  const counts = await read.db.interface.groupBy({
    by: ['network_id'],
    where: { network_id: { in: idsOf(rows) }, ...ownedBy(read.actor) },
    _count: true,
  });
  const attached = new Map(counts.map((count) => [count.network_id, count._count]));
  return rows.map((row) => ({
    ...summarize(read, row),
    admin_state_up: row.admin_state_up,
    port_security_enabled: row.port_security_enabled,
    mtu: row.mtu,
    vlan_transparent: row.vlan_transparent,
    segment: denialReason(read.actor, 'hosts:manage') ? undefined : describeSegment(segmentOf(row)),
    subnets: row.subnets.map(presentSubnet),
    interfaceCount: attached.get(row.id) ?? 0,
  }));
}

import { denialReason } from '@/lib/auth/permissions';
import { describeSegment } from '@/lib/binding/model';
import type { Prisma } from '@/lib/db/database';

import { authorize, byId, notFound, ownedBy, visibleTo } from '../access';
import type { Read } from '../context';
import { segmentOf } from '../networks/segments';
import { presentSubnet } from '../subnets/read';
import type { Subnet } from '../subnets/schema';
import { type Listing, loadListing, shareableScopes } from './listing';
import { byLabel, networksMatching } from './matching';
import { type ObjectSummary, summarize, WITH_PROJECT } from './summary';
import {
  containing,
  loadTablePage,
  parseTableQuery,
  type SearchParams,
  type TablePage,
} from './table-query';

export interface SubnetRow extends Subnet {
  addressesInUse: number;
}

export interface NetworkRow extends ObjectSummary {
  admin_state_up: boolean;
  port_security_enabled: boolean;
  mtu: number;
  vlan_transparent: boolean;
  /** For operators only. */
  segment: string | undefined;
  subnets: SubnetRow[];
  interfaceCount: number;
}

export interface AttachedInterface {
  id: string;
  name: string;
  addresses: string[];
  port_security_enabled: boolean;
  groups: { id: string; name: string }[];
}

/** Counts only the viewer's own interfaces, whoever owns the network. */
const includeFor = ({ actor }: Read) =>
  ({
    ...WITH_PROJECT,
    subnets: {
      include: { _count: { select: { fixed_ips: { where: { interface: ownedBy(actor) } } } } },
      orderBy: [{ ip_version: 'asc' }, { created_at: 'asc' }],
    },
    _count: { select: { interfaces: { where: ownedBy(actor) } } },
  }) satisfies Prisma.NetworkInclude;

export function viewNetworks(read: Read, params: SearchParams): Promise<Listing<NetworkRow>> {
  return loadListing<Prisma.NetworkWhereInput, NetworkRow>(read, params, {
    scopes: shareableScopes(read.actor),
    matching: (q) => networksMatching(read, q),
    count: (where) => read.db.network.count({ where }),
    rows: async (window) =>
      (await read.db.network.findMany({ ...window, include: includeFor(read) })).map((row) =>
        present(read, row),
      ),
  });
}

export async function viewNetwork(
  read: Read,
  id: string,
  params: SearchParams,
): Promise<{ network: NetworkRow; interfaces: TablePage<AttachedInterface> }> {
  authorize(read, 'policy:read');
  const row = await read.db.network.findFirst({
    where: { ...byId(id), ...visibleTo(read.actor) },
    include: includeFor(read),
  });
  return {
    network: present(read, row ?? notFound('Network', id)),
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
    return rows.map(({ id, name, port_security_enabled, fixed_ips, memberships }) => ({
      id,
      name,
      port_security_enabled,
      addresses: fixed_ips.map(({ ip_address }) => ip_address),
      groups: memberships.map(({ security_group }) => security_group),
    }));
  });
}

function present(
  read: Read,
  row: Prisma.NetworkGetPayload<{ include: ReturnType<typeof includeFor> }>,
): NetworkRow {
  return {
    ...summarize(read, row),
    admin_state_up: row.admin_state_up,
    port_security_enabled: row.port_security_enabled,
    mtu: row.mtu,
    vlan_transparent: row.vlan_transparent,
    segment: denialReason(read.actor, 'hosts:manage') ? undefined : describeSegment(segmentOf(row)),
    subnets: row.subnets.map((subnet) => ({
      ...presentSubnet(subnet),
      addressesInUse: subnet._count.fixed_ips,
    })),
    interfaceCount: row._count.interfaces,
  };
}

import type { Prisma } from '@/lib/db/database';
import { authorize, byId, notFound, ownedBy } from '@/lib/model/access';
import type { IdSet, Read } from '@/lib/model/context';
import {
  type EnforcementMode,
  HOST_FIELD,
  type Interface,
  VNIC_FIELD,
} from '@/lib/model/schemas/interfaces';
import { presentStandard, toSeconds } from '@/lib/model/schemas/standard';
import { formatAddress, parseAddress } from '@/lib/policy/prefix';

import {
  badFilter,
  type Filter,
  flagFilter,
  STANDARD_FILTERS,
  STANDARD_SORT_KEYS,
  statusFilter,
  textFilter,
} from '../common/filters';
import { type Listing, type ListQuery, listRows } from '../common/listing';

const include = {
  fixed_ips: { select: { subnet_id: true, ip_address: true }, orderBy: { position: 'asc' } },
  address_pairs: { select: { ip_address: true, mac_address: true }, orderBy: { position: 'asc' } },
  memberships: { select: { security_group_id: true }, orderBy: { security_group_id: 'asc' } },
} satisfies Prisma.InterfaceInclude;

type Row = Prisma.InterfaceGetPayload<{ include: typeof include }>;

/** `fixed_ips=ip_address=10.0.0.5`. One address must meet every kind of test that is given. */
const fixedIpsFilter: Filter = (values, key) => {
  const tests = new Map<string, object[]>();
  for (const value of values) {
    const [, kind = '', operand = ''] = /^(\w+)=(.*)$/s.exec(value) ?? [];
    const test =
      fixedIpTest(kind, operand) ??
      badFilter(key, value, 'ip_address=, ip_address_substr= or subnet_id= and a value');
    tests.set(kind, [...(tests.get(kind) ?? []), test]);
  }
  return { fixed_ips: { some: { AND: [...tests.values()].map((OR) => ({ OR })) } } };
};

const COLUMN_FILTERS = {
  name: textFilter(),
  network_id: textFilter(),
  mac_address: (values) => ({ mac_address: { in: values.map((mac) => mac.toLowerCase()) } }),
  admin_state_up: flagFilter(),
  port_security_enabled: flagFilter(),
  dhcp_ra_guard: flagFilter(),
  enforcement_mode: textFilter(),
  device_id: textFilter(),
  device_owner: textFilter(),
} satisfies Listing['filters'];

export function interfaceListing(active: IdSet): Listing {
  return {
    filters: {
      ...STANDARD_FILTERS,
      ...COLUMN_FILTERS,
      status: statusFilter(() => ({ id: { in: [...active] } })),
      fixed_ips: fixedIpsFilter,
      security_groups: (ids) => ({ memberships: { some: { security_group_id: { in: ids } } } }),
      [HOST_FIELD]: textFilter('host_name'),
      [VNIC_FIELD]: textFilter('vnic_type'),
    },
    sortKeys: [...STANDARD_SORT_KEYS, ...Object.keys(COLUMN_FILTERS)],
  };
}

export async function getInterface(read: Read, id: string): Promise<Interface> {
  authorize(read, 'policy:read');
  const row = await read.db.interface.findFirst({
    where: { ...byId(id), ...ownedBy(read.actor) },
    include,
  });
  return present(read, row ?? notFound('Interface', id));
}

export async function listInterfaces(read: Read, query: ListQuery = {}): Promise<Interface[]> {
  authorize(read, 'policy:read');
  if (query.filters?.[HOST_FIELD]) authorize(read, 'hosts:manage');
  const rows = await listRows(interfaceListing(read.activeInterfaces), query, {
    scope: ownedBy(read.actor),
    rows: (args) => read.db.interface.findMany({ ...args, include }),
    ids: (args) => read.db.interface.findMany(args),
  });
  return rows.map((row) => present(read, row));
}

function fixedIpTest(kind: string, operand: string): object | undefined {
  if (kind === 'subnet_id') return { subnet_id: operand };
  if (kind === 'ip_address_substr') {
    // Prisma hands LIKE's wildcards on as they are.
    return { ip_address: { contains: operand.toLowerCase().replace(/[%_\\]/g, '\\$&') } };
  }
  if (kind !== 'ip_address') return undefined;
  const address = parseAddress(operand);
  return { ip_address: address ? formatAddress(address) : operand };
}

function present(read: Read, row: Row): Interface {
  return Object.assign(presentStandard(row), {
    name: row.name,
    network_id: row.network_id,
    status: read.activeInterfaces.has(row.id) ? 'ACTIVE' : 'DOWN',
    admin_state_up: row.admin_state_up,
    mac_address: row.mac_address,
    fixed_ips: row.fixed_ips,
    port_security_enabled: row.port_security_enabled,
    dhcp_ra_guard: row.dhcp_ra_guard,
    enforcement_mode: row.enforcement_mode as EnforcementMode,
    ...(row.quarantined_at && {
      quarantine: {
        reason: row.quarantine_reason,
        allow: row.quarantine_allow,
        since: toSeconds(row.quarantined_at),
      },
    }),
    security_groups: row.memberships.map((membership) => membership.security_group_id),
    allowed_address_pairs: row.address_pairs,
    device_id: row.device_id,
    device_owner: row.device_owner,
    extra_dhcp_opts: [],
    [VNIC_FIELD]: row.vnic_type,
  } satisfies Partial<Interface>);
}

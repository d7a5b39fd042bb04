import { type CompiledKind, type ObjectKey, objectKey } from '@/lib/compile/object-key';
import {
  compileAddressGroup,
  compileGroupRule,
  compileSecurityGroup,
} from '@/lib/compile/ovn/groups';
import { compileInterface, compileInterfaceElsewhere } from '@/lib/compile/ovn/interface';
import { compileNetwork, type DhcpSubnet } from '@/lib/compile/ovn/network';
import { type Fragment, fragment } from '@/lib/compile/ovn/rows';
import type { Db } from '@/lib/db/database';
import { dhcpServersOf } from '@/lib/policy/dhcp';
import { storedMac } from '@/lib/policy/mac';
import { storedPrefix } from '@/lib/policy/prefix';
import { type StoredRule, toRule } from '@/lib/policy/rule';
import { isOnOvn } from '@/lib/services/hosts/placement';
import { segmentOf } from '@/lib/services/networks/segments';
import { Pace } from '@/lib/services/pace';
import { loadRanges, RULE_COLUMNS } from '@/lib/services/rules/stored';
import { presentSubnet } from '@/lib/services/subnets/read';
import type { Subnet } from '@/lib/services/subnets/schema';
import { together } from '@/lib/services/together';

import { type Reached, reachedBy } from './reached';

export interface Compiled extends Fragment {
  /** Why it could not be compiled. It then has no rows, which admits nothing. */
  error?: unknown;
}

/** An object that no longer exists maps to undefined. */
export type CompiledObjects = Map<ObjectKey, Compiled | undefined>;

interface InterfaceRow {
  id: string;
  network_id: string;
  mac_address: string;
  enabled: boolean;
  port_security_enabled: boolean;
  dhcp_ra_guard: boolean;
  host_name: string;
  vnic_type: string;
  vlan_transparent: boolean;
  addresses: string[];
  dhcp_subnet_id: string | null;
  has_subnet: boolean;
  pairs: { mac_address: string; ip_address: string }[] | null;
  group_ids: string[];
  binding: { on_ovn: boolean } | null;
}

const INTERFACES = `
  SELECT i.id, network_id, mac_address, i.admin_state_up AND n.admin_state_up AS enabled,
    i.port_security_enabled, dhcp_ra_guard, host_name, vnic_type, vlan_transparent,
    ARRAY(SELECT ip_address FROM fixed_ips WHERE interface_id = i.id ORDER BY position) AS addresses,
    (
      SELECT subnet_id FROM fixed_ips JOIN subnets s ON s.id = subnet_id
      WHERE interface_id = i.id AND ip_version = 4 AND enable_dhcp ORDER BY position LIMIT 1
    ) AS dhcp_subnet_id,
    EXISTS (SELECT FROM subnets s WHERE s.network_id = n.id) AS has_subnet,
    (SELECT json_agg(p ORDER BY position) FROM address_pairs p WHERE interface_id = i.id) AS pairs,
    ARRAY(SELECT security_group_id FROM memberships WHERE interface_id = i.id) AS group_ids,
    (SELECT json_build_object('on_ovn', on_ovn) FROM bindings WHERE interface_id = i.id) AS binding
  FROM interfaces i JOIN networks n ON n.id = network_id`;

type Entry = [ObjectKey, Compiled];

/** Compiles the changed objects and those that take a value from them; or, by default, all. */
export async function compileObjects(
  db: Db,
  installationId: string,
  changed?: readonly ObjectKey[],
): Promise<CompiledObjects> {
  const reached = reachedBy(db, changed);
  const entries = await together([
    groups(reached),
    rules(db, reached),
    networks(db, reached),
    interfaces(reached, installationId),
  ]);
  const compiled: CompiledObjects = new Map(changed?.map((key) => [key, undefined]));
  for (const ofKind of entries) for (const [key, object] of ofKind) compiled.set(key, object);
  return compiled;
}

async function groups(reached: Reached): Promise<Entry[]> {
  const [securityGroups, addressGroups] = await together([
    reached<{ id: string }>({ security_group: 'id' }, 'SELECT id FROM securitygroups'),
    reached<{ id: string; addresses: string[] }>(
      { address_group: 'id' },
      'SELECT id, addresses FROM address_groups',
    ),
  ]);
  return [
    ...securityGroups.map(({ id }) => entry('security_group', id, () => compileSecurityGroup(id))),
    ...addressGroups.map(({ id, addresses }) =>
      entry('address_group', id, () => compileAddressGroup(id, addresses.map(storedPrefix))),
    ),
  ];
}

async function rules(db: Db, reached: Reached): Promise<Entry[]> {
  const rows = await reached<StoredRule & { stateful: boolean }>(
    { rule: 'id', security_group: 'security_group_id', port_group: 'port_group_id' },
    `SELECT ${RULE_COLUMNS},
      (SELECT stateful FROM securitygroups WHERE id = security_group_id) AS stateful
    FROM securitygrouprules`,
  );
  const rangesOf = await loadRanges(db, [
    ...new Set(rows.flatMap((row) => row.port_group_id ?? [])),
  ]);

  return new Pace().map(rows, (row) => {
    const compile = (): Fragment =>
      compileGroupRule(toRule(row, rangesOf.get(row.port_group_id ?? '')), row.stateful);
    return entry('rule', row.id, compile, objectKey('security_group', row.security_group_id));
  });
}

async function networks(db: Db, reached: Reached): Promise<Entry[]> {
  const found = await reached<{ id: string }>({ network: 'id' }, 'SELECT id FROM networks');
  if (found.length === 0) return [];
  const rows = await db.network.findMany({
    where: { id: { in: found.map(({ id }) => id) } },
    include: { subnets: { where: { ip_version: 4 } } },
  });
  return rows.map(({ id, mtu, subnets, ...row }) =>
    entry('network', id, () =>
      compileNetwork({
        id,
        mtu,
        dhcpSubnets: subnets
          .filter((subnet) => subnet.enable_dhcp)
          .map(presentSubnet)
          .map(toDhcpSubnet),
        dhcpServers: dhcpServersOf(subnets),
        segment: segmentOf(row),
        vlanTransparent: row.vlan_transparent,
      }),
    ),
  );
}

async function interfaces(reached: Reached, installationId: string): Promise<Entry[]> {
  const rows = await reached<InterfaceRow>(
    { interface: 'i.id', network: 'network_id' },
    INTERFACES,
  );
  return rows.map((row) =>
    entry('interface', row.id, () => {
      const model = {
        id: row.id,
        networkId: row.network_id,
        mac: storedMac(row.mac_address),
        enabled: row.enabled,
        portSecurity: row.port_security_enabled,
        isGuarded: row.dhcp_ra_guard,
        addresses: row.addresses.map(storedPrefix),
        isAddressManaged: row.has_subnet,
        pairs: (row.pairs ?? []).map(({ mac_address, ip_address }) => ({
          mac: storedMac(mac_address),
          prefix: storedPrefix(ip_address),
        })),
        groupIds: row.group_ids,
        dhcpSubnetId: row.dhcp_subnet_id,
        chassis: row.host_name,
        vlanTransparent: row.vlan_transparent,
      };
      return isOnOvn(row)
        ? compileInterface(model, installationId)
        : compileInterfaceElsewhere(model);
    }),
  );
}

function toDhcpSubnet(subnet: Subnet): DhcpSubnet {
  return {
    id: subnet.id,
    cidr: storedPrefix(subnet.cidr),
    gateway: subnet.gateway_ip === null ? null : storedPrefix(subnet.gateway_ip),
    nameservers: subnet.dns_nameservers.map(storedPrefix),
    routes: subnet.host_routes.map(({ destination, nexthop }) => ({
      destination: storedPrefix(destination),
      nexthop: storedPrefix(nexthop),
    })),
  };
}

/** One unreadable object must not keep every other change from the switch. */
function entry(
  kind: CompiledKind,
  id: string,
  compile: () => Fragment,
  ...within: ObjectKey[]
): Entry {
  try {
    return [objectKey(kind, id), compile()];
  } catch (error) {
    return [objectKey(kind, id), { ...fragment({ within }), error }];
  }
}

import { jsonArrayFrom, jsonObjectFrom } from 'kysely/helpers/postgres';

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
import { arrayOf, kysely } from '@/lib/db/query';
import { type ChangedIds, idsByKind, selectAffected } from '@/lib/model/affected-by';
import { loadAddressLists, prefixesOfList } from '@/lib/model/load-remotes';
import { loadRules } from '@/lib/model/load-rules';
import { Pace } from '@/lib/model/pace';
import { quarantineOf } from '@/lib/model/schemas/quarantine';
import type { Subnet } from '@/lib/model/schemas/subnets';
import { dhcpServersOf } from '@/lib/policy/dhcp';
import { storedMac } from '@/lib/policy/mac';
import { storedPrefix } from '@/lib/policy/prefix';
import { backendOf } from '@/lib/resources/common/placement';
import { presentSubnet } from '@/lib/resources/networks/present-subnet';
import { segmentOf } from '@/lib/resources/networks/segments';

export interface Compiled extends Fragment {
  /** Why it could not be compiled. It then has no rows, which admits nothing. */
  error?: unknown;
}

/** An object that no longer exists maps to undefined. */
export type CompiledObjects = Map<ObjectKey, Compiled | undefined>;

type Entry = [ObjectKey, Compiled];

/** Compiles the changed objects and those that take a value from them; or, by default, all. */
export async function compileObjects(
  db: Db,
  installationId: string,
  changed?: readonly ObjectKey[],
): Promise<CompiledObjects> {
  const ids = changed && idsByKind(changed);
  const entries = [
    await groups(db, ids),
    await rules(db, ids),
    await networks(db, ids),
    await interfaces(db, ids, installationId),
  ];
  const compiled: CompiledObjects = new Map(changed?.map((key) => [key, undefined]));
  for (const ofKind of entries) for (const [key, object] of ofKind) compiled.set(key, object);
  return compiled;
}

async function groups(db: Db, changed: ChangedIds | undefined): Promise<Entry[]> {
  const query = kysely(db);
  const securityGroups = await selectAffected(
    query.selectFrom('securitygroups').select('id'),
    changed,
    { security_group: 'id' },
  );
  const addressGroups = await selectAffected(
    query.selectFrom('address_groups').select('id'),
    changed,
    { address_group: 'id' },
  );
  const lists = await loadAddressLists(
    db,
    addressGroups.map(({ id }) => id),
  );
  return [
    ...securityGroups.map(({ id }) => entry('security_group', id, () => compileSecurityGroup(id))),
    ...[...lists].map(([id, addresses]) =>
      entry('address_group', id, () => compileAddressGroup(id, prefixesOfList(id, addresses))),
    ),
  ];
}

async function rules(db: Db, changed: ChangedIds | undefined): Promise<Entry[]> {
  const { rules, unreadable } = await loadRules(db, changed ?? 'all');
  const compiled = await new Pace().map(rules, (rule) =>
    entry(
      'rule',
      rule.id,
      () => compileGroupRule(rule, rule.isStateful),
      objectKey('security_group', rule.groupId),
    ),
  );
  return compiled.concat(
    unreadable.map(({ id, groupId, error }): Entry => [
      objectKey('rule', id),
      { ...fragment({ within: [objectKey('security_group', groupId)] }), error },
    ]),
  );
}

async function networks(db: Db, changed: ChangedIds | undefined): Promise<Entry[]> {
  if (changed?.network.length === 0) return [];
  const rows = await db.network.findMany({
    where: changed && { id: { in: changed.network } },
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

async function interfaces(
  db: Db,
  changed: ChangedIds | undefined,
  installationId: string,
): Promise<Entry[]> {
  const query = kysely(db)
    .selectFrom('interfaces as i')
    .innerJoin('networks as n', 'n.id', 'i.network_id')
    .select([
      'i.id',
      'i.network_id',
      'i.mac_address',
      'i.admin_state_up',
      'i.port_security_enabled',
      'dhcp_ra_guard',
      'enforcement_mode',
      'watch_slot',
      'host_name',
      'vnic_type',
    ])
    .select(['i.project_id', 'quarantined_at', 'quarantine_allow'])
    .select(['n.admin_state_up as is_network_up', 'vlan_transparent'])
    .select((eb) => {
      const fixedIps = eb
        .selectFrom('fixed_ips')
        .whereRef('interface_id', '=', 'i.id')
        .orderBy('position');
      const pairs = eb
        .selectFrom('address_pairs')
        .whereRef('interface_id', '=', 'i.id')
        .orderBy('position');
      return [
        arrayOf(fixedIps.select('ip_address')).as('addresses'),
        fixedIps
          .innerJoin('subnets', 'subnets.id', 'subnet_id')
          .where('ip_version', '=', 4)
          .where('enable_dhcp', '=', true)
          .select('subnet_id')
          .limit(1)
          .as('dhcp_subnet_id'),
        eb
          .exists(eb.selectFrom('subnets').selectAll().whereRef('subnets.network_id', '=', 'n.id'))
          .as('has_subnet'),
        jsonArrayFrom(pairs.select(['address_pairs.mac_address', 'ip_address'])).as('pairs'),
        arrayOf(
          eb
            .selectFrom('memberships')
            .select('security_group_id')
            .whereRef('interface_id', '=', 'i.id'),
        ).as('group_ids'),
        eb
          .exists(
            eb
              .selectFrom('memberships')
              .innerJoin('securitygroups', 'securitygroups.id', 'security_group_id')
              .select('stateful')
              .whereRef('interface_id', '=', 'i.id')
              .where('stateful', '=', false),
          )
          .as('is_stateless'),
        jsonObjectFrom(
          eb.selectFrom('bindings').select('backend').whereRef('interface_id', '=', 'i.id'),
        ).as('binding'),
      ];
    });
  const rows = await selectAffected(query, changed, { interface: 'i.id', network: 'i.network_id' });
  return rows.map((row) =>
    entry('interface', row.id, () => {
      const model = {
        id: row.id,
        projectId: row.project_id,
        networkId: row.network_id,
        mac: storedMac(row.mac_address),
        enabled: row.admin_state_up && row.is_network_up,
        portSecurity: row.port_security_enabled,
        isGuarded: row.dhcp_ra_guard,
        isMonitored: row.enforcement_mode === 'monitor',
        isStateless: Boolean(row.is_stateless),
        quarantine: quarantineOf(row),
        slot: row.watch_slot,
        addresses: row.addresses.map(storedPrefix),
        isAddressManaged: Boolean(row.has_subnet),
        pairs: row.pairs.map(({ mac_address, ip_address }) => ({
          mac: storedMac(mac_address),
          prefix: storedPrefix(ip_address),
        })),
        groupIds: row.group_ids,
        dhcpSubnetId: row.dhcp_subnet_id,
        chassis: row.host_name,
        vlanTransparent: row.vlan_transparent,
      };
      return backendOf(row) === 'ovn'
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

import { type CompiledKind, type ObjectKey, objectKey, splitKey } from '@/lib/compile/object-key';
import {
  compileAddressGroup,
  compileGroupRule,
  compileSecurityGroup,
} from '@/lib/compile/ovn/groups';
import { compileInterface, compileInterfaceElsewhere } from '@/lib/compile/ovn/interface';
import { compileNetwork, type DhcpSubnet } from '@/lib/compile/ovn/network';
import { type Fragment, fragment } from '@/lib/compile/ovn/rows';
import type { Db } from '@/lib/db/database';
import { storedMac } from '@/lib/policy/mac';
import { storedPrefix } from '@/lib/policy/prefix';
import { toRule } from '@/lib/policy/rule';
import { inBatches } from '@/lib/services/batches';
import { isOnOvn } from '@/lib/services/hosts/placement';
import { segmentOf } from '@/lib/services/networks/segments';
import { toRange } from '@/lib/services/port-groups/entries';
import { presentSubnet } from '@/lib/services/subnets/read';
import type { Subnet } from '@/lib/services/subnets/schema';

export interface Compiled extends Fragment {
  /** Why it could not be compiled. It then has no rows, which admits nothing. */
  error?: unknown;
}

/** An object that no longer exists maps to undefined. */
export type CompiledObjects = Map<ObjectKey, Compiled | undefined>;

/** For one table, the column that holds each kind of changed object's id. */
type Links = Partial<Record<CompiledKind, string>>;

/** Runs a query on the rows that the changes reach. */
type Reached = <Row>(links: Links, find: (where: object) => Promise<Row[]>) => Promise<Row[]>;

type Entry = [ObjectKey, Compiled];

const SERVED_BY_DHCP = { ip_version: 4, enable_dhcp: true };

/** Compiles the changed objects and those that take a value from them; or, by default, all. */
export async function compileObjects(
  db: Db,
  installationId: string,
  changed?: readonly ObjectKey[],
): Promise<CompiledObjects> {
  const reached = changed ? reachedBy(changed) : everything;
  return new Map<ObjectKey, Compiled | undefined>([
    ...(changed ?? []).map((key): [ObjectKey, undefined] => [key, undefined]),
    ...(await groups(db, reached)),
    ...(await rules(db, reached)),
    ...(await networks(db, reached)),
    ...(await interfaces(db, reached, installationId)),
  ]);
}

const everything: Reached = (_, find) => find({});

function reachedBy(changed: readonly ObjectKey[]): Reached {
  const objects = changed.map(splitKey);
  return async <Row>(links: Links, find: (where: object) => Promise<Row[]>) => {
    const found: Row[][] = [];
    const linked = objects.filter(({ kind }) => kind in links);
    // An import changes more objects than one statement can name.
    await inBatches(linked, async (batch) => {
      const OR = Object.entries(links).flatMap(([kind, column]) => {
        const ids = batch.filter((object) => object.kind === kind).map(({ id }) => id);
        return ids.length > 0 ? [{ [column]: { in: ids } }] : [];
      });
      found.push(await find({ OR }));
    });
    return found.flat();
  };
}

async function groups(db: Db, reached: Reached): Promise<Entry[]> {
  const securityGroups = await reached({ security_group: 'id' }, (where) =>
    db.securityGroup.findMany({ where, select: { id: true } }),
  );
  const addressGroups = await reached({ address_group: 'id' }, (where) =>
    db.addressGroup.findMany({ where }),
  );
  return [
    ...securityGroups.map(({ id }) => entry('security_group', id, () => compileSecurityGroup(id))),
    ...addressGroups.map(({ id, addresses }) =>
      entry('address_group', id, () => compileAddressGroup(id, addresses.map(storedPrefix))),
    ),
  ];
}

async function rules(db: Db, reached: Reached): Promise<Entry[]> {
  const links = { rule: 'id', security_group: 'security_group_id', port_group: 'port_group_id' };
  const rows = await reached(links, (where) =>
    db.rule.findMany({ where, include: { security_group: { select: { stateful: true } } } }),
  );
  // Read apart from the rules, so that a port group in a thousand rules is read once.
  const ids = [...new Set(rows.flatMap((row) => row.port_group_id ?? []))];
  const portGroups =
    ids.length === 0
      ? []
      : await db.portGroup.findMany({ where: { id: { in: ids } }, include: { ranges: true } });
  const rangesOf = new Map(portGroups.map(({ id, ranges }) => [id, ranges.map(toRange)]));

  return rows.map((row) => {
    const compile = (): Fragment =>
      compileGroupRule(
        toRule(row, rangesOf.get(row.port_group_id ?? '')),
        row.security_group.stateful,
      );
    return entry('rule', row.id, compile, objectKey('security_group', row.security_group_id));
  });
}

async function networks(db: Db, reached: Reached): Promise<Entry[]> {
  const rows = await reached({ network: 'id' }, (where) =>
    db.network.findMany({ where, include: { subnets: { where: SERVED_BY_DHCP } } }),
  );
  return rows.map(({ id, mtu, subnets, ...row }) =>
    entry('network', id, () =>
      compileNetwork({
        id,
        mtu,
        dhcpSubnets: subnets.map(presentSubnet).map(toDhcpSubnet),
        segment: segmentOf(row),
        vlanTransparent: row.vlan_transparent,
      }),
    ),
  );
}

async function interfaces(db: Db, reached: Reached, installationId: string): Promise<Entry[]> {
  const rows = await reached({ interface: 'id', network: 'network_id' }, (where) =>
    db.interface.findMany({
      where,
      include: {
        network: { select: { admin_state_up: true, vlan_transparent: true } },
        fixed_ips: {
          include: { subnet: { select: { ip_version: true, enable_dhcp: true } } },
          orderBy: { position: 'asc' },
        },
        address_pairs: { orderBy: { position: 'asc' } },
        memberships: true,
        binding: { select: { on_ovn: true } },
      },
    }),
  );
  return rows.map((row) =>
    entry('interface', row.id, () => {
      const leased = row.fixed_ips.find(
        ({ subnet }) => subnet.ip_version === 4 && subnet.enable_dhcp,
      );
      const model = {
        id: row.id,
        networkId: row.network_id,
        mac: storedMac(row.mac_address),
        enabled: row.admin_state_up && row.network.admin_state_up,
        portSecurity: row.port_security_enabled,
        addresses: row.fixed_ips.map(({ ip_address }) => storedPrefix(ip_address)),
        pairs: row.address_pairs.map(({ mac_address, ip_address }) => ({
          mac: storedMac(mac_address),
          prefix: storedPrefix(ip_address),
        })),
        groupIds: row.memberships.map((membership) => membership.security_group_id),
        dhcpSubnetId: leased?.subnet_id ?? null,
        chassis: row.host_name,
        vlanTransparent: row.network.vlan_transparent,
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

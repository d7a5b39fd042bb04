import type { Port, VnicType } from '@/lib/binding/model';
import type { RuleSize } from '@/lib/compile/backends/rack-switch';
import type { Db, Prisma } from '@/lib/db/database';
import { countAddresses } from '@/lib/model/sized-rules';
import { groupBy } from '@/lib/policy/group-by';
import { type Ethertype, familyOf } from '@/lib/policy/rule';

import { segmentOf } from '../networks/segments';

export const WITH_PORT = {
  network: true,
  fixed_ips: { select: { ip_address: true } },
  address_pairs: true,
  memberships: { select: { security_group: { select: { id: true, stateful: true } } } },
} satisfies Prisma.InterfaceInclude;

export type PortRow = Prisma.InterfaceGetPayload<{ include: typeof WITH_PORT }>;

/** By security group. */
export type RuleSizes = ReadonlyMap<string, readonly RuleSize[]>;

export function toPort(row: PortRow, sizes?: RuleSizes): Port {
  const groups = row.memberships.map(({ security_group }) => security_group);
  return {
    vnicType: row.vnic_type as VnicType,
    profile: row.binding_profile as Port['profile'],
    mac: row.mac_address,
    fixedIps: row.fixed_ips.map(({ ip_address }) => ip_address),
    pairs: row.address_pairs.map((pair) => ({ mac: pair.mac_address, ip: pair.ip_address })),
    portSecurity: row.port_security_enabled,
    groups,
    rules: sizes && groups.flatMap(({ id }) => sizes.get(id) ?? []),
    network: { segments: [segmentOf(row.network)], vlanTransparent: row.network.vlan_transparent },
  };
}

export async function loadRuleSizes(db: Db, rows: readonly PortRow[]): Promise<RuleSizes> {
  const ids = new Set(rows.flatMap((row) => row.memberships.map((m) => m.security_group.id)));
  if (ids.size === 0) return new Map();
  const rules = await db.rule.findMany({
    where: { security_group_id: { in: [...ids] } },
    include: { port_group: { select: { _count: { select: { ranges: true } } } } },
  });
  const remoteOf = (rule: (typeof rules)[number]): string | null =>
    rule.remote_group_id ?? rule.remote_address_group_id;
  const countOf = await countAddresses(db, [...new Set(rules.flatMap((r) => remoteOf(r) ?? []))]);

  const sizes = rules.map((rule) => {
    const [remote, family] = [remoteOf(rule), familyOf(rule.ethertype as Ethertype)];
    return {
      groupId: rule.security_group_id,
      ports: rule.port_group?._count.ranges ?? 1,
      remotes: remote === null ? 1 : countOf(remote, family),
    };
  });
  return groupBy(sizes, ({ groupId }) => groupId);
}

import type { Port, VnicType } from '@/lib/binding/model';
import { entriesOf, type RuleSize } from '@/lib/compile/backends/rack-switch';
import type { Db, Prisma } from '@/lib/db/database';
import { loadOperatorPolicies } from '@/lib/model/load-operator-policies';
import { countAddresses } from '@/lib/model/sized-rules';
import { groupBy } from '@/lib/policy/group-by';
import { appliesTo, type OperatorPolicy } from '@/lib/policy/operator/policy';
import { type Ethertype, familyOf } from '@/lib/policy/rule';

import { segmentOf } from '../networks/segments';

export const WITH_PORT = {
  network: true,
  fixed_ips: { select: { ip_address: true } },
  address_pairs: true,
  memberships: { select: { security_group: { select: { id: true, stateful: true } } } },
} satisfies Prisma.InterfaceInclude;

export type PortRow = Prisma.InterfaceGetPayload<{ include: typeof WITH_PORT }>;

/** By security group or operator policy. */
export type RuleSizes = ReadonlyMap<string, readonly RuleSize[]>;

/** The policies with rules that can apply to these interfaces. */
export async function loadPoliciesOver(
  db: Db,
  rows: readonly PortRow[],
): Promise<OperatorPolicy[]> {
  if (rows.length === 0) return [];
  const policies = await loadOperatorPolicies(db, [
    ...new Set(rows.map(({ project_id }) => project_id)),
  ]);
  return policies.filter(({ rules }) => rules.length > 0);
}

export function toPort(row: PortRow, policies: readonly OperatorPolicy[], sizes?: RuleSizes): Port {
  const groups = row.memberships.map(({ security_group }) => security_group);
  const target = { projectId: row.project_id, groupIds: groups.map(({ id }) => id) };
  const applying = policies.filter((policy) => appliesTo(policy, target));
  const usual = sizes && [...groups, ...applying].flatMap(({ id }) => sizes.get(id) ?? []);
  // A quarantine takes the place of those, whose room stays reserved for when it is lifted.
  const forensic = [{ ports: 1, remotes: row.quarantine_allow.length }];
  return {
    vnicType: row.vnic_type as VnicType,
    profile: row.binding_profile as Port['profile'],
    mac: row.mac_address,
    fixedIps: row.fixed_ips.map(({ ip_address }) => ip_address),
    pairs: row.address_pairs.map((pair) => ({ mac: pair.mac_address, ip: pair.ip_address })),
    portSecurity: row.port_security_enabled,
    groups,
    hasOperatorRules: applying.length > 0,
    isQuarantined: row.quarantined_at !== null,
    rules: usual && entriesOf(usual) < entriesOf(forensic) ? forensic : usual,
    network: { segments: [segmentOf(row.network)], vlanTransparent: row.network.vlan_transparent },
  };
}

export async function loadRuleSizes(
  db: Db,
  rows: readonly PortRow[],
  policies: readonly OperatorPolicy[],
): Promise<RuleSizes> {
  const ids = new Set(rows.flatMap((row) => row.memberships.map((m) => m.security_group.id)));
  const include = { port_group: { select: { _count: { select: { ranges: true } } } } };
  const ofGroups =
    ids.size > 0
      ? await db.rule.findMany({ where: { security_group_id: { in: [...ids] } }, include })
      : [];
  const ofPolicies =
    rows.length > 0 && policies.length > 0
      ? await db.operatorRule.findMany({
          where: { policy_id: { in: policies.map(({ id }) => id) } },
          include,
        })
      : [];
  const rules = [...ofGroups, ...ofPolicies];
  const remoteOf = (rule: (typeof rules)[number]): string | null =>
    rule.remote_group_id ?? rule.remote_address_group_id;
  const countOf = await countAddresses(db, [...new Set(rules.flatMap((r) => remoteOf(r) ?? []))]);

  const sizes = rules.map((rule) => {
    const [remote, family] = [remoteOf(rule), familyOf(rule.ethertype as Ethertype)];
    return {
      ownerId: 'policy_id' in rule ? rule.policy_id : rule.security_group_id,
      ports: rule.port_group?._count.ranges ?? 1,
      remotes: remote === null ? 1 : countOf(remote, family),
    };
  });
  return groupBy(sizes, ({ ownerId }) => ownerId);
}

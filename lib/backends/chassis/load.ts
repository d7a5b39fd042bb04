import { ANY_OPERATOR_POLICY, type ObjectKey, objectKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import { anyOf, arrayOf, kysely } from '@/lib/db/query';
import { type Admitted, type ChassisPort, writeTraffic } from '@/lib/formats/chassis-protocol';
import { sourcesOf } from '@/lib/model/affected-by';
import { heldAddresses } from '@/lib/model/load-remotes';
import { Pace } from '@/lib/model/pace';
import { loadPolicySnapshot, type PolicySnapshot } from '@/lib/model/policy-snapshot';
import { quarantineOf } from '@/lib/model/schemas/quarantine';
import { admittedTraffic } from '@/lib/policy/evaluator';
import { groupBy } from '@/lib/policy/group-by';
import { linkLocalOf } from '@/lib/policy/mac';
import { appliesTo, quarantineRules } from '@/lib/policy/operator/policy';
import { formatAddress } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';
import type { OperatorRule, Rule } from '@/lib/policy/rule';

import { digestOf } from '../agent/version';
import { type CompiledRules, compileRules } from './operator-rules';

export interface CompiledPort {
  port: Omit<ChassisPort, 'name' | 'ticket' | 'sequence'>;
  admitted: Admitted | undefined;
  /** Its quarantine, or the operator policies that bind it, in their order. */
  above: CompiledRules[];
  /** Itself, and all that it is compiled from. */
  reads: ObjectKey[];
  slot: number;
}

interface Policy {
  digest: string;
  admitted: Admitted;
}

/** What a chassis's agent is told of these interfaces. Those that are gone are left out. */
export async function compilePorts(db: Db, ids: string[]): Promise<Map<string, CompiledPort>> {
  const rows = await kysely(db)
    .selectFrom('interfaces')
    .select(['id', 'network_id', 'mac_address', 'port_security_enabled', 'dhcp_ra_guard'])
    .select(['enforcement_mode', 'watch_slot', 'project_id', 'quarantined_at', 'quarantine_allow'])
    .select((eb) => [
      eb
        .exists(eb.selectFrom('adoptions').selectAll().whereRef('interface_id', '=', 'id'))
        .as('is_adopted'),
      arrayOf(
        eb
          .selectFrom(heldAddresses(db).as('held'))
          .select('ip_address')
          .distinct()
          .whereRef('interface_id', '=', 'id')
          .orderBy('ip_address'),
      ).as('addresses'),
      arrayOf(
        eb
          .selectFrom('memberships')
          .select('security_group_id')
          .whereRef('interface_id', '=', 'id')
          .orderBy('security_group_id'),
      ).as('group_ids'),
    ])
    .where('id', '=', anyOf(ids))
    .execute();
  const snapshot = await loadPolicySnapshot(
    db,
    { security_group: [...new Set(rows.flatMap((row) => row.group_ids))] },
    [...new Set(rows.map((row) => row.project_id))],
  );
  const byGroup = groupBy(snapshot.rules, ({ groupId }) => groupId);
  const compileOnce = remembered((rules: readonly OperatorRule[]) =>
    compileRules(rules, snapshot.addresses),
  );
  const policies = new Map<string, Policy | undefined>();

  const compile = (row: (typeof rows)[number]): [string, CompiledPort] => {
    const combination = row.group_ids.join();
    const rules = row.group_ids.flatMap((id) => byGroup.get(id) ?? []);
    if (!policies.has(combination))
      policies.set(combination, policyOf(snapshot, row.group_ids, rules));
    const target = { projectId: row.project_id, groupIds: row.group_ids };
    const quarantine = quarantineOf(row);
    const lists = quarantine
      ? [quarantineRules(quarantine)]
      : snapshot.operatorPolicies.flatMap((each) => (appliesTo(each, target) ? [each.rules] : []));
    const above = lists.filter(({ length }) => length > 0).map(compileOnce);
    const isMonitored = row.enforcement_mode === 'monitor';
    const policy =
      row.port_security_enabled && !isMonitored ? policies.get(combination) : undefined;
    const watch = {
      id: row.id,
      isMonitored,
      isAdopted: Boolean(row.is_adopted),
      isTracked: isMonitored || !row.group_ids.some((id) => snapshot.statelessGroups.has(id)),
      showsDrops: (isMonitored && above.length === 0) || row.watch_slot > 0,
    };
    const content = {
      isGuarded: row.port_security_enabled && row.dhcp_ra_guard,
      addresses: [...row.addresses, formatAddress(linkLocalOf(row.mac_address))],
      policy: policy?.digest ?? null,
      ...(above.length > 0 && { operatorPolicies: above.map(({ digest }) => digest) }),
      ...(row.port_security_enabled && { watch }),
    };
    const reads = new Set([
      objectKey('interface', row.id),
      objectKey('network', row.network_id),
      ...row.group_ids.flatMap((id) => [
        objectKey('security_group', id),
        objectKey('rule_set', id),
      ]),
      ...rules.flatMap(sourcesOf),
      ANY_OPERATOR_POLICY,
      ...above.flatMap((each) => each.reads),
    ]);
    const version = digestOf([content, ...above.map((each) => each.version)]);
    const port = { ...content, version };
    return [
      row.id,
      { port, admitted: policy?.admitted, above, reads: [...reads], slot: row.watch_slot },
    ];
  };
  return new Map(await new Pace().map(rows, compile));
}

/** A stateless rule admits packets, and never a connection with its replies. */
function policyOf(
  { addresses, statelessGroups, unreadable }: PolicySnapshot,
  groupIds: readonly string[],
  rules: readonly Rule[],
): Policy | undefined {
  // A group with an unreadable rule has failed on OVN too, and its members say so.
  if (unreadable.some(({ groupId }) => groupIds.includes(groupId))) return undefined;
  const stateful = rules.filter(({ groupId }) => !statelessGroups.has(groupId));
  const filter = { rules: stateful, addresses, portSecurity: true };
  const admitted = {
    ingress: writeTraffic(admittedTraffic(filter, 'ingress')),
    egress: writeTraffic(admittedTraffic(filter, 'egress')),
  };
  return { digest: digestOf(admitted), admitted };
}

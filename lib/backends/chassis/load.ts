import { type ObjectKey, objectKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import { anyOf, arrayOf, kysely } from '@/lib/db/query';
import { type Admitted, type ChassisPort, writeTraffic } from '@/lib/formats/chassis-protocol';
import { heldAddresses } from '@/lib/model/load-remotes';
import { Pace } from '@/lib/model/pace';
import { admittedTraffic } from '@/lib/policy/evaluator';
import { linkLocalOf } from '@/lib/policy/mac';
import { formatAddress } from '@/lib/policy/prefix';

import { type GroupAcls, loadGroupAcls } from '../agent/load-groups';
import { digestOf } from '../agent/version';

export interface CompiledPort {
  port: Omit<ChassisPort, 'name' | 'ticket' | 'sequence'>;
  admitted: Admitted | undefined;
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
    .select(['enforcement_mode', 'watch_slot'])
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
  const groups = await loadGroupAcls(db, [...new Set(rows.flatMap((row) => row.group_ids))]);
  const policies = new Map<string, Policy | undefined>();

  const compile = (row: (typeof rows)[number]): [string, CompiledPort] => {
    const combination = row.group_ids.join();
    if (!policies.has(combination)) policies.set(combination, policyOf(groups, row.group_ids));
    const isMonitored = row.enforcement_mode === 'monitor';
    const policy =
      row.port_security_enabled && !isMonitored ? policies.get(combination) : undefined;
    const watch = {
      id: row.id,
      isMonitored,
      isAdopted: Boolean(row.is_adopted),
      isTracked: isMonitored || groups.areStateful(row.group_ids),
      showsDrops: isMonitored || row.watch_slot > 0,
    };
    const content = {
      isGuarded: row.port_security_enabled && row.dhcp_ra_guard,
      addresses: [...row.addresses, formatAddress(linkLocalOf(row.mac_address))],
      policy: policy?.digest ?? null,
      ...(row.port_security_enabled && { watch }),
    };
    const own = [objectKey('interface', row.id), objectKey('network', row.network_id)];
    const reads = [...new Set([...own, ...row.group_ids.flatMap(groups.readsOf)])];
    const port = { ...content, version: digestOf(content) };
    return [row.id, { port, admitted: policy?.admitted, reads, slot: row.watch_slot }];
  };
  return new Map(await new Pace().map(rows, compile));
}

/** A stateless rule admits packets, and never a connection with its replies. */
function policyOf(groups: GroupAcls, ids: readonly string[]): Policy | undefined {
  try {
    const { rules, addresses, statelessGroups } = groups.policyOf(ids);
    const stateful = rules.filter(({ groupId }) => !statelessGroups.has(groupId));
    const filter = { rules: stateful, addresses, portSecurity: true };
    const admitted = {
      ingress: writeTraffic(admittedTraffic(filter, 'ingress')),
      egress: writeTraffic(admittedTraffic(filter, 'egress')),
    };
    return { digest: digestOf(admitted), admitted };
  } catch (error) {
    // A group with an unreadable rule has failed on OVN too, and its members say so.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

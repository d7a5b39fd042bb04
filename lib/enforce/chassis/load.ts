import { type ObjectKey, objectKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import { type Admitted, type ChassisPort, writeTraffic } from '@/lib/formats/chassis-protocol';
import { admittedTraffic } from '@/lib/policy/filter';
import { linkLocalOf } from '@/lib/policy/mac';
import { formatAddress } from '@/lib/policy/prefix';
import { inBatches } from '@/lib/services/batches';
import { Pace } from '@/lib/services/pace';

import { type GroupAcls, loadGroupAcls } from '../director/load-groups';
import { digestOf } from '../director/version';

export interface CompiledPort {
  port: Omit<ChassisPort, 'name' | 'ticket' | 'sequence'>;
  admitted: Admitted | undefined;
  /** Itself, and all that it is compiled from. */
  reads: ObjectKey[];
}

interface Row {
  id: string;
  network_id: string;
  mac_address: string;
  port_security_enabled: boolean;
  dhcp_ra_guard: boolean;
  addresses: string[];
  group_ids: string[];
}

interface Policy {
  digest: string;
  admitted: Admitted;
}

/** What a chassis's agent is told of these interfaces. Those that are gone are left out. */
export async function compilePorts(db: Db, ids: string[]): Promise<Map<string, CompiledPort>> {
  const rows: Row[] = [];
  await inBatches(ids, async (batch) => {
    const found = await db.sql<Row>`
      SELECT id, network_id, mac_address, port_security_enabled, dhcp_ra_guard,
        ARRAY(
          SELECT ip_address FROM fixed_ips WHERE interface_id = i.id
          UNION SELECT ip_address FROM address_pairs WHERE interface_id = i.id ORDER BY 1
        ) AS addresses,
        ARRAY(SELECT security_group_id FROM memberships WHERE interface_id = i.id ORDER BY 1) AS group_ids
      FROM interfaces i WHERE id = ANY(${batch}::text[])`;
    for (const row of found) rows.push(row);
  });
  const groups = await loadGroupAcls(db, [...new Set(rows.flatMap((row) => row.group_ids))]);
  const policies = new Map<string, Policy | undefined>();

  const compile = (row: Row): [string, CompiledPort] => {
    const combination = row.group_ids.join();
    if (!policies.has(combination)) policies.set(combination, policyOf(groups, row.group_ids));
    const policy = row.port_security_enabled ? policies.get(combination) : undefined;
    const content = {
      isGuarded: row.port_security_enabled && row.dhcp_ra_guard,
      addresses: [...row.addresses, formatAddress(linkLocalOf(row.mac_address))],
      policy: policy?.digest ?? null,
    };
    const own = [objectKey('interface', row.id), objectKey('network', row.network_id)];
    const reads = [...new Set([...own, ...row.group_ids.flatMap(groups.readsOf)])];
    const port = { ...content, version: digestOf(content) };
    return [row.id, { port, admitted: policy?.admitted, reads }];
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

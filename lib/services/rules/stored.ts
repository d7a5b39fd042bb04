import type { Db } from '@/lib/db/database';
import { groupBy } from '@/lib/policy/group-by';
import type { PortRange } from '@/lib/policy/port-set';

import { toRange } from '../port-groups/entries';
import type { PortEntry } from '../port-groups/schema';

/** What to select for a `StoredRule`. */
export const RULE_COLUMNS = [
  'id',
  'security_group_id',
  'direction',
  'ethertype',
  'protocol',
  'port_range_min',
  'port_range_max',
  'port_group_id',
  'remote_ip_prefix',
  'remote_group_id',
  'remote_address_group_id',
] as const;

/** Read apart from the rules, so that a port group in a thousand rules is read once. */
export async function loadRanges(
  db: Db,
  portGroupIds: readonly string[],
): Promise<Map<string, PortRange[]>> {
  if (portGroupIds.length === 0) return new Map();
  const entries = await db.sql<PortEntry & { port_group_id: string }>`
    SELECT port_group_id, port_range_min, port_range_max FROM security_groups_port_ranges
    WHERE port_group_id = ANY(${portGroupIds}::text[])`;
  const byGroup = groupBy(entries, (entry) => entry.port_group_id);
  return new Map(portGroupIds.map((id) => [id, byGroup.get(id)?.map(toRange) ?? []]));
}

import type { Db } from '@/lib/db/database';
import { groupBy } from '@/lib/policy/group-by';
import { countsAsGroupSource } from '@/lib/policy/group-source';
import { type Prefix, storedPrefix } from '@/lib/policy/prefix';

/** What a security group stands for when a rule names it as its remote. */
export interface GroupSources {
  addresses: Prefix[];
  /** Those of its members. */
  projectIds: string[];
}

interface Row {
  group_id: string;
  project_id: string;
  addresses: string[] | null;
}

/** Checks no permission, and reads the members of every project. */
export async function loadGroupSources(
  db: Db,
  groupIds: readonly string[],
  exceptInterfaceIds: readonly string[] = [],
): Promise<Map<string, GroupSources>> {
  if (groupIds.length === 0) return new Map();
  const rows = await db.sql<Row>`
    SELECT m.security_group_id AS group_id, i.project_id,
      json_agg(a.ip_address) FILTER (WHERE a.ip_address IS NOT NULL) AS addresses
    FROM memberships m
    JOIN interfaces i ON i.id = m.interface_id
    LEFT JOIN (
      SELECT interface_id, ip_address FROM fixed_ips
      UNION ALL SELECT interface_id, ip_address FROM address_pairs
    ) a USING (interface_id)
    WHERE m.security_group_id = ANY(${groupIds}::text[])
      AND m.interface_id <> ALL(${exceptInterfaceIds}::text[])
      AND m.interface_id NOT IN (SELECT interface_id FROM adoptions WHERE is_withdrawn)
    GROUP BY 1, 2`;
  const byGroup = groupBy(rows, (row) => row.group_id);
  return new Map(
    groupIds.map((id) => {
      const own: Row[] = byGroup.get(id) ?? [];
      const addresses = sourcesAmong(own.flatMap((row) => row.addresses ?? []));
      return [id, { addresses, projectIds: own.map((row) => row.project_id) }];
    }),
  );
}

export function sourcesAmong(addresses: readonly string[]): Prefix[] {
  return addresses.map(storedPrefix).filter(countsAsGroupSource);
}

import type { Db } from '@/lib/db/database';

import type { Snapshot } from './kinds';

/** The attributes that hold the ids of other objects. */
const REFERENCES = new Set([
  'default_project_id',
  'network_id',
  'object_id',
  'port_group_id',
  'project_id',
  'remote_address_group_id',
  'remote_group_id',
  'security_group_id',
  'security_groups',
  'target_tenant',
  'user_id',
]);

export interface Named {
  kind: string;
  name: string;
}

export function isReference(field: string): boolean {
  return REFERENCES.has(field);
}

export function rulesIn(object: Snapshot | undefined): Snapshot[] {
  return (object?.security_group_rules ?? []) as Snapshot[];
}

/** Plain loops, since an import comes here for each of its rules. */
export function referencesOf(object: Snapshot | undefined, ids: string[] = []): string[] {
  if (!object) return ids;
  for (const field of REFERENCES) {
    const value = object[field];
    if (typeof value === 'string') ids.push(value);
    else if (Array.isArray(value)) for (const id of value) if (typeof id === 'string') ids.push(id);
  }
  for (const rule of rulesIn(object)) referencesOf(rule, ids);
  return ids;
}

/** Those of the objects that exist now, whoever owns them. */
export async function findExisting(db: Db, ids: readonly string[]): Promise<Map<string, Named>> {
  if (ids.length === 0) return new Map();
  const rows = await db.sql<{ id: string } & Named>`
    SELECT id, name, kind FROM (
      SELECT id, name, 'security_group' AS kind FROM securitygroups
      UNION ALL SELECT id, name, 'port_group' FROM security_groups_port_groups
      UNION ALL SELECT id, name, 'address_group' FROM address_groups
      UNION ALL SELECT id, name, 'interface' FROM interfaces
      UNION ALL SELECT id, name, 'network' FROM networks
      UNION ALL SELECT id, name, 'project' FROM projects
      UNION ALL SELECT id, name, 'user' FROM users
    ) objects
    WHERE id = ANY(${[...new Set(ids)]}::text[])`;
  return new Map(rows.map(({ id, ...named }) => [id, named]));
}

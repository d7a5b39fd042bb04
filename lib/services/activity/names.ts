import { sql } from 'kysely';

import type { Db } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';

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

const NAMED_TABLES = {
  address_group: 'address_groups',
  interface: 'interfaces',
  network: 'networks',
  port_group: 'security_groups_port_groups',
  project: 'projects',
  security_group: 'securitygroups',
  user: 'users',
} as const;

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
  const query = kysely(db);
  const wanted = anyOf([...new Set(ids)]);
  const rows = await Object.entries(NAMED_TABLES)
    .map(([kind, table]) =>
      query
        .selectFrom(table)
        .select(['id', 'name', sql.lit(kind).as('kind')])
        .where('id', '=', wanted),
    )
    .reduce((all, ofKind) => all.unionAll(ofKind))
    .execute();
  return new Map(rows.map(({ id, ...named }) => [id, named]));
}

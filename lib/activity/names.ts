import { sql } from 'kysely';

import type { Db } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';
import type { Snapshot } from '@/lib/model/changed-fields';
import { descriptorOf, KINDS, resourcesWith } from '@/lib/model/kinds';
import type { ShownOperatorRule } from '@/lib/model/schemas/operator-policies';

/** The attributes that hold the ids of other objects. */
const REFERENCES = new Set([
  'project_id',
  ...Object.values(KINDS).flatMap(({ references }) =>
    Object.entries(references).flatMap(([field, isOurs]) => (isOurs ? field : [])),
  ),
]);

const NAMED_TABLES = [
  ...resourcesWith('hasName').map((kind) => [kind, KINDS[kind].resource.table] as const),
  ['operator_policy', 'operator_policies'],
  ['project', 'projects'],
  ['user', 'users'],
] as const;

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

/** Only an operator policy has both a priority and rules. */
export function policyRulesIn(object: Snapshot | undefined): ShownOperatorRule[] {
  return (object?.priority === undefined ? [] : (object.rules ?? [])) as ShownOperatorRule[];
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
  for (const rule of policyRulesIn(object)) referencesOf(rule, ids);
  return ids;
}

/** Those of the objects that exist now, whoever owns them. */
export async function findExisting(db: Db, ids: readonly string[]): Promise<Map<string, Named>> {
  if (ids.length === 0) return new Map();
  const query = kysely(db);
  const wanted = anyOf([...new Set(ids)]);
  const rows = await NAMED_TABLES.map(([kind, table]) =>
    query
      .selectFrom(table)
      .select(['id', 'name', sql.lit(kind).as('kind')])
      .where('id', '=', wanted),
  )
    .reduce((all, ofKind) => all.unionAll(ofKind))
    .execute();
  return new Map(rows.map(({ id, ...named }) => [id, named]));
}

/** The object in whose history a change stands. */
export function subjectIdOf(kind: string, id: string, object: Snapshot): string {
  const parent = object[descriptorOf(kind)?.parent ?? ''];
  return typeof parent === 'string' ? parent : id;
}

import type { Db } from '@/lib/db/database';
import { anyOf, arrayOf, kysely } from '@/lib/db/query';
import type { Names } from '@/lib/policy/describe-rule';
import { nameOf } from '@/lib/policy/name-of';

import { EVERYONE } from './access';

export interface NamedObject {
  name: string;
  /** The projects that may know its name. */
  audience: string[];
}

/** The groups of each kind, and the projects, among these ids. Checks no permission. */
export async function loadNamedObjects(
  db: Db,
  ids: readonly string[],
): Promise<Map<string, NamedObject>> {
  if (ids.length === 0) return new Map();
  const query = kysely(db);
  const columns = ['id', 'name', 'project_id'] as const;
  const objects = query
    .selectFrom('securitygroups')
    .select(columns)
    .unionAll(query.selectFrom('address_groups').select(columns))
    .unionAll(query.selectFrom('security_groups_port_groups').select(columns))
    .unionAll(query.selectFrom('projects').select(['id', 'name', 'id as project_id']));
  const rows = await query
    .selectFrom(objects.as('object'))
    .select(columns)
    .select((eb) =>
      arrayOf(
        eb
          .selectFrom('rbac_policies')
          .select('target_project')
          .whereRef('object_id', '=', 'object.id'),
      ).as('targets'),
    )
    .where('id', '=', anyOf([...new Set(ids)]))
    .execute();
  return new Map(
    rows.map((row) => [row.id, { name: row.name, audience: [row.project_id, ...row.targets] }]),
  );
}

/** The names that one project may know; without a project, all. */
export function namesKnownTo(
  objects: ReadonlyMap<string, NamedObject>,
  projectId: string | undefined,
): Names {
  const known = [...objects].filter(
    ([, { audience }]) =>
      projectId === undefined || audience.includes(projectId) || audience.includes(EVERYONE),
  );
  return new Map(known.map(([id, { name }]) => [id, nameOf({ id, name })]));
}

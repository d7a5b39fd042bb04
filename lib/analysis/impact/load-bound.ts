// The interfaces under some operator policies, beyond those that combinations count.
import { sql } from 'kysely';

import type { Db, Prisma } from '@/lib/db/database';
import { allOf, anyOf, arrayOf, kysely } from '@/lib/db/query';
import { appliesTo, type OperatorPolicy } from '@/lib/policy/operator/policy';
import { unfilterable } from '@/lib/resources/common/placement';

import { type Cohort, INTERFACES_NAMED, type Setup } from './cohorts';

export interface Unfilterable {
  id: string;
  name: string;
  projectId: string;
  groupIds: string[];
}

/** Selects the interfaces that any of the policies applies to. */
export function boundBy(policies: readonly OperatorPolicy[]): Prisma.InterfaceWhereInput {
  if (policies.some(({ projectId, groupIds }) => !projectId && !groupIds)) return {};
  return {
    OR: policies.map(({ projectId, groupIds }) => ({
      ...(projectId && { project_id: projectId }),
      ...(groupIds && { memberships: { some: { security_group_id: { in: [...groupIds] } } } }),
    })),
  };
}

/** Those among the selected on which no switch can enforce operator rules. */
export async function loadUnfilterable(
  db: Db,
  where: Prisma.InterfaceWhereInput,
): Promise<Unfilterable[]> {
  const rows = await db.interface.findMany({
    // Each of them has a binding, and saying so spares a look at every interface on OVN.
    where: { AND: [{ binding: { isNot: null } }, where, await unfilterable(db)] },
    select: { id: true, name: true, project_id: true, memberships: true },
    orderBy: [{ name: 'asc' }, { id: 'asc' }],
  });
  return rows.map(({ id, name, project_id, memberships }) => ({
    id,
    name,
    projectId: project_id,
    groupIds: memberships.map((each) => each.security_group_id),
  }));
}

/** The running interfaces that have no group, no port security, or are in monitor mode. Not those in quarantine. */
export async function loadUncounted(
  db: Db,
  projectIds: readonly string[] | undefined,
  exceptIds: readonly string[],
): Promise<(Cohort & { after: Setup })[]> {
  const query = kysely(db);
  const ports = query
    .selectFrom('interfaces as port')
    .innerJoin('networks', 'networks.id', 'network_id')
    .select(['port.id', 'port.name', 'port.project_id'])
    .select(['port.port_security_enabled', 'enforcement_mode'])
    .select((eb) =>
      arrayOf(
        eb
          .selectFrom('memberships')
          .select('security_group_id')
          .whereRef('interface_id', '=', 'port.id')
          .orderBy('security_group_id'),
      ).as('group_ids'),
    )
    .where('combination', '=', '')
    .where('quarantined_at', 'is', null)
    .where('port.admin_state_up', '=', true)
    .where('networks.admin_state_up', '=', true)
    .where('port.id', '<>', allOf(exceptIds))
    .$if(!!projectIds, (all) => all.where('port.project_id', '=', anyOf(projectIds ?? [])));
  const alike = ['project_id', 'port_security_enabled', 'enforcement_mode', 'group_ids'] as const;
  const rows = await query
    .selectFrom(ports.as('port'))
    .select(alike)
    .select([
      sql<string[]>`json_agg(id ORDER BY name, id)`.as('ids'),
      sql<string[]>`(array_agg(name ORDER BY name, id))[1:${sql.lit(INTERFACES_NAMED)}]`.as(
        'names',
      ),
    ])
    .groupBy(alike)
    .orderBy(sql`min(id)`)
    .execute();
  return rows.map(({ ids, names, ...row }) => {
    const isMonitored = row.enforcement_mode === 'monitor';
    const setup: Setup = {
      groupIds: row.group_ids,
      portSecurity: row.port_security_enabled && !isMonitored,
      ...(isMonitored && { isMonitored }),
    };
    return {
      projectId: row.project_id,
      before: setup,
      after: setup,
      count: ids.length,
      interfaces: names.map((name, at) => ({ id: ids[at] as string, name })),
      members: { ids },
    };
  });
}

/** Those of them that any of the policies applies to. */
export async function loadUncountedUnder(
  db: Db,
  policies: readonly OperatorPolicy[],
  exceptIds: readonly string[],
): Promise<Cohort[]> {
  if (policies.length === 0) return [];
  const projectIds = policies.flatMap(({ projectId }) => projectId ?? []);
  const isForAll = projectIds.length < policies.length;
  const cohorts = await loadUncounted(db, isForAll ? undefined : projectIds, exceptIds);
  return cohorts.filter(({ projectId, after: { groupIds } }) =>
    policies.some((policy) => appliesTo(policy, { projectId, groupIds })),
  );
}

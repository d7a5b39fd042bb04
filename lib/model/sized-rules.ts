import { sql } from 'kysely';

import type { SizedRule } from '@/lib/compile/backends/backend';
import type { Db } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';
import { groupBy } from '@/lib/policy/group-by';
import type { Family } from '@/lib/policy/prefix';

import { heldAddresses, remoteIdsIn } from './load-remotes';
import type { RuleReader } from './write-reach';

export type AddressCounts = (remoteId: string, family: Family) => number;

/** By security group. A rule that cannot be read is on no switch, and is left out. */
export async function loadSizedRules(
  db: Db,
  groupIds: readonly string[],
  rulesOf: RuleReader,
): Promise<Map<string, SizedRule[]>> {
  const { rules } = await rulesOf(groupIds);
  const remoteIds = [...remoteIdsIn(rules, 'group'), ...remoteIdsIn(rules, 'address-group')];
  const countOf = await countAddresses(db, remoteIds);
  const sized = rules.map((rule): SizedRule => {
    const remotes = 'id' in rule.remote ? countOf(rule.remote.id, rule.family) : 1;
    return Object.assign(rule, { remotes });
  });
  return groupBy(sized, ({ groupId }) => groupId);
}

/**
 * Counts the distinct entries of security groups and address groups, without fetching them. Each project's
 * count apart, or a preview's cost would tell a member that another project has the address that it tries.
 */
export async function countAddresses(db: Db, ids: readonly string[]): Promise<AddressCounts> {
  if (ids.length === 0) return () => 0;
  const query = kysely(db);
  const entries = query
    .selectFrom('memberships')
    .innerJoin(heldAddresses(db).as('held'), 'held.interface_id', 'memberships.interface_id')
    .innerJoin('interfaces', 'interfaces.id', 'memberships.interface_id')
    .select(['security_group_id as id', 'interfaces.project_id', 'ip_address'])
    .where('security_group_id', '=', anyOf(ids))
    .unionAll(
      query
        .selectFrom('address_groups')
        .select(({ fn }) => [
          'id',
          'project_id',
          fn<string>('unnest', ['addresses']).as('ip_address'),
        ])
        .where('id', '=', anyOf(ids)),
    );
  const rows = await query
    .selectFrom(entries.as('entry'))
    .select(({ ref }) => [
      'id',
      sql<Family>`family(${ref('ip_address')}::inet)`.as('family'),
      sql<number>`count(DISTINCT (${ref('project_id')}, network(${ref('ip_address')}::inet)))::int`.as(
        'count',
      ),
    ])
    .groupBy(['id', 'family'])
    .execute();
  const counts = new Map(rows.map(({ id, family, count }) => [`${id} ${family}`, count]));
  return (id, family) => counts.get(`${id} ${family}`) ?? 0;
}

import { jsonArrayFrom } from 'kysely/helpers/postgres';

import type { Db } from '@/lib/db/database';
import { anyOf, arrayOf, kysely } from '@/lib/db/query';
import type { OperatorPolicy } from '@/lib/policy/operator/policy';
import type { PortRange } from '@/lib/policy/port-set';
import { type OperatorRule, toRule } from '@/lib/policy/rule';

import { loadRanges } from './load-rules';
import type { ShownOperatorRule } from './schemas/operator-policies';

/**
 * In order of priority: all, or those that can apply in these projects. Checks no permission. An
 * unreadable rule throws, since leaving out a deny would open what it closes.
 */
export async function loadOperatorPolicies(
  db: Db,
  projectIds?: readonly string[],
): Promise<OperatorPolicy[]> {
  const rows = await kysely(db)
    .selectFrom('operator_policies as policy')
    .select(['policy.id', 'policy.name', 'priority', 'policy.project_id', 'security_group'])
    .select((eb) => [
      arrayOf(
        eb
          .selectFrom('securitygroups as named')
          .select('named.id')
          .whereRef('named.name', '=', 'security_group')
          .orderBy('named.id'),
      ).as('group_ids'),
      jsonArrayFrom(
        eb
          .selectFrom('operator_rules')
          .selectAll()
          .whereRef('policy_id', '=', 'policy.id')
          .orderBy('position'),
      ).as('rules'),
    ])
    .$if(projectIds !== undefined, (query) =>
      query.where((eb) =>
        eb('policy.project_id', 'is', null).or('policy.project_id', '=', anyOf(projectIds ?? [])),
      ),
    )
    .orderBy('priority')
    .execute();
  const ranges = await loadRanges(
    db,
    rows.flatMap(({ rules }) => rules.flatMap((rule) => rule.port_group_id ?? [])),
  );
  return rows.map(({ id, name, priority, project_id, security_group, group_ids, rules }) => ({
    id,
    name,
    priority,
    projectId: project_id,
    groupIds: security_group === null ? null : group_ids,
    rules: rules.map((rule) => toOperatorRule(id, rule, ranges)),
  }));
}

/** `ranges` are those of the port groups, by id. */
export function toOperatorRule(
  policyId: string,
  stored: Omit<ShownOperatorRule, 'expires_at'> & { expires_at: Date | string | null },
  ranges: ReadonlyMap<string, readonly PortRange[]>,
): OperatorRule {
  const fields = { ...stored, security_group_id: policyId };
  return { ...toRule(fields, ranges.get(stored.port_group_id ?? '')), action: stored.action };
}

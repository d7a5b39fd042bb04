import type { Read } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import type { SecurityGroupRule } from '@/lib/model/schemas/rules';

import { countRanges, expandRule, loadPortGroups, MOST_RANGES } from './expand';

/** Gives security groups a rule for each range. A group's rules cannot be paged, or cut short. */
export async function withRanges<Group extends { security_group_rules: SecurityGroupRule[] }>(
  { db }: Read,
  groups: readonly Group[],
): Promise<Group[]> {
  const rules = groups.flatMap((group) => group.security_group_rules);
  const portGroups = await loadPortGroups(db, rules);
  const count = countRanges(rules, portGroups);
  if (count > MOST_RANGES) {
    throw new ServiceError(
      'LimitExceeded',
      `This client is shown a rule for each range of a port group. The limit is ${MOST_RANGES} in one reply; this needs ${count}. ` +
        `Ask for fewer groups, leave out security_group_rules with fields=, or list /v2.0/security-group-rules, which pages.`,
    );
  }
  return groups.map((group) => ({
    ...group,
    security_group_rules: group.security_group_rules.flatMap((rule) =>
      expandRule(rule, portGroups),
    ),
  }));
}

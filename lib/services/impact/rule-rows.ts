import type { Db } from '@/lib/db/database';
import { formatPrefix } from '@/lib/policy/prefix';
import type { StoredRule } from '@/lib/policy/rule';

import type { Change, ObjectKind } from '../context';
import { RULE_COLUMNS } from '../rules/stored';
import { selectMany } from '../select-many';
import { type Cohort, groupsOf } from './cohorts';
import { changedRemotes, movedAddresses } from './moved-addresses';

export type RuleRow = StoredRule & { expires_at: Date | string | null };

/** Reading this many groups whole is quicker than finding out what to leave. */
export const FEW_GROUPS = 20;
/** Every rule is held against each of these. */
const MOST_PREFIXES = 100;

const KINDS_THAT_ALTER_RULES: ReadonlySet<ObjectKind> = new Set([
  'port_group',
  'rule',
  'security_group',
]);

const COLUMNS = [...RULE_COLUMNS, 'expires_at'] as const;

const ALL_RULES = `
  SELECT ${COLUMNS} FROM securitygrouprules
  WHERE security_group_id = ANY($1::text[]) ORDER BY fingerprint`;

const RULES_NEAR_ADDRESSES = `
  SELECT ${COLUMNS} FROM securitygrouprules
  WHERE security_group_id = ANY($1::text[]) AND (
    security_group_id = ANY($2::text[])
    OR direction IN (
      SELECT direction FROM securitygrouprules
      WHERE remote_group_id = ANY($3::text[]) OR remote_address_group_id = ANY($3::text[])
    ) AND CASE
      WHEN remote_group_id IS NOT NULL THEN remote_group_id = ANY($3::text[]) OR remote_group_id IN (
        SELECT security_group_id FROM memberships WHERE interface_id = ANY(ARRAY(
          SELECT interface_id FROM fixed_ips WHERE ip_address::inet && ANY($4::inet[])
          UNION ALL SELECT interface_id FROM address_pairs WHERE ip_address::inet && ANY($4::inet[])
        ))
      )
      WHEN remote_ip_prefix NOT LIKE '%/0' THEN remote_ip_prefix::inet && ANY($4::inet[])
      ELSE true
    END
  )
  ORDER BY fingerprint`;

/**
 * The rules of the cohorts' groups, as they are after a write. If it only moved addresses, the other
 * interfaces feel it at those addresses alone, so their rules that cannot hold one are left out.
 */
export function loadRuleRows(
  db: Db,
  changes: readonly Change[],
  cohorts: readonly Cohort[],
): Promise<RuleRow[]> {
  const select = (query: string, ...values: string[][]): Promise<RuleRow[]> =>
    selectMany<RuleRow>(db.sql, COLUMNS, query, ...values);
  const all = groupsOf(cohorts);
  const whole = groupsOf(cohorts.filter(({ before, after }) => before !== after));
  const altersRules = changes.some(({ kind }) => KINDS_THAT_ALTER_RULES.has(kind));
  if (altersRules || all.length - whole.length <= FEW_GROUPS) return select(ALL_RULES, all);

  const moved = movedAddresses(changes).map(formatPrefix);
  if (moved.length > MOST_PREFIXES) return select(ALL_RULES, all);
  return select(RULES_NEAR_ADDRESSES, all, whole, [...changedRemotes(changes)], moved);
}

import type { Db } from '@/lib/db/database';
import { LAST_PORT } from '@/lib/policy/port-set';
import { formatPrefix } from '@/lib/policy/prefix';
import type { StoredRule } from '@/lib/policy/rule';

import type { Change } from '../context';
import { RULE_COLUMNS } from '../rules/stored';
import { selectMany } from '../select-many';
import { type Cohort, groupsOf, isMoved } from './cohorts';
import { reachOf } from './reach';

export type RuleRow = StoredRule & { expires_at: Date | string | null };

/** Reading this many groups whole is quicker than finding out what to leave. */
export const FEW_GROUPS = 20;
/** The query compares every rule with every address, which past this costs more than it saves. */
const MOST_ADDRESSES = 100;

const COLUMNS = [...RULE_COLUMNS, 'expires_at'] as const;

const ALL_RULES = `
  SELECT ${COLUMNS} FROM securitygrouprules
  WHERE security_group_id = ANY($1::text[]) ORDER BY fingerprint`;

/**
 * $1 is every group, and $2 those to read whole. The rest is a `Reach`: $3 its directions, $4 and $5
 * its ports (null for none), $6 its remotes and $7 its addresses. A rule with no range of its own, as
 * with a port group, may have any port. Rules from anywhere or an address group are always kept.
 */
const RULES_IN_REACH = `
  WITH directions AS (
    SELECT unnest($3::text[]) AS direction
    UNION SELECT direction::text FROM securitygrouprules
    WHERE remote_group_id = ANY($6::text[]) OR remote_address_group_id = ANY($6::text[])
  ), holders AS (
    SELECT unnest($6::text[]) AS id
    UNION SELECT security_group_id FROM memberships WHERE interface_id = ANY(ARRAY(
      SELECT interface_id FROM fixed_ips WHERE ip_address::inet && ANY($7::inet[])
      UNION ALL SELECT interface_id FROM address_pairs WHERE ip_address::inet && ANY($7::inet[])
    ))
  )
  SELECT ${COLUMNS} FROM securitygrouprules
  WHERE security_group_id = ANY($1::text[]) AND (
    security_group_id = ANY($2::text[])
    OR direction::text IN (SELECT direction FROM directions) AND CASE
      WHEN coalesce(port_range_max, ${LAST_PORT}) >= $4::int
        AND coalesce(port_range_min, 0) <= $5::int THEN true
      WHEN remote_group_id IS NOT NULL THEN remote_group_id IN (SELECT id FROM holders)
      WHEN remote_ip_prefix NOT LIKE '%/0' THEN remote_ip_prefix::inet && ANY($7::inet[])
      ELSE true
    END
  )
  ORDER BY fingerprint`;

/**
 * The rules of the cohorts' groups, as they are after a write. For the interfaces that it did not
 * change, rules out of its reach may be left out: they admit the same before and after.
 */
export function loadRuleRows(
  db: Db,
  changes: readonly Change[],
  cohorts: readonly Cohort[],
): Promise<RuleRow[]> {
  const select = (query: string, ...values: unknown[]): Promise<RuleRow[]> =>
    selectMany<RuleRow>(db.sql, COLUMNS, query, ...values);
  const all = groupsOf(cohorts);
  const whole = groupsOf(cohorts.filter(isMoved));
  const reach = all.length - whole.length > FEW_GROUPS && reachOf(changes);
  if (!reach || reach.addresses.length > MOST_ADDRESSES) return select(ALL_RULES, all);

  const { directions, ports, remoteIds, addresses } = reach;
  const [min, max] = [ports?.min ?? null, ports?.max ?? null];
  const prefixes = addresses.map(formatPrefix);
  return select(RULES_IN_REACH, all, whole, directions, min, max, remoteIds, prefixes);
}

import type { Db } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';
import { groupBy } from '@/lib/policy/group-by';
import type { PortRange } from '@/lib/policy/port-set';
import { type Rule, toRule } from '@/lib/policy/rule';

import { selectAffected } from './affected-by';
import { Pace } from './pace';
import { toRange } from './schemas/port-group-entries';

/** A rule's meaning, with what is kept beside it. */
export interface PolicyRule extends Rule {
  readonly projectId: string;
  readonly description: string;
  readonly tags: readonly string[];
  readonly revision: number;
  readonly createdAt: Date;
  readonly expiresAt: Date | null;
  /** The id of the cluster that manages it. */
  readonly managedBy: string | null;
  /** Its group's. */
  readonly isStateful: boolean;
}

/** A rule is selected by its own id, its group's or its port group's. */
export type RuleSelection =
  'all' | Partial<Record<'rule' | 'security_group' | 'port_group', string[]>>;

export interface LoadedRules {
  /** In an order that follows from their meaning alone, and so is the same in a preview and its save. */
  readonly rules: readonly PolicyRule[];
  /** No write stores such a rule. It is kept apart so that a backend can fail it alone. */
  readonly unreadable: readonly { id: string; groupId: string; error: RangeError }[];
}

/** The rules of a `PolicySnapshot`, for those who need no addresses. Checks no permission. */
export async function loadRules(db: Db, selection: RuleSelection): Promise<LoadedRules> {
  const query = kysely(db)
    .selectFrom('securitygrouprules as rule')
    .innerJoin('securitygroups as owner', 'owner.id', 'security_group_id')
    .select(['rule.id', 'security_group_id', 'direction', 'ethertype', 'protocol'])
    .select(['port_range_min', 'port_range_max', 'port_group_id'])
    .select(['remote_ip_prefix', 'remote_group_id', 'remote_address_group_id'])
    .select(['rule.project_id', 'rule.description', 'rule.tags', 'rule.revision_number'])
    .select(['rule.created_at', 'expires_at', 'rule.managed_by', 'stateful'])
    .orderBy('fingerprint')
    .orderBy('security_group_id');
  const rows = await selectAffected(query, selection === 'all' ? undefined : selection, {
    rule: 'rule.id',
    security_group: 'security_group_id',
    port_group: 'port_group_id',
  });
  const ranges = await loadRanges(
    db,
    rows.flatMap((row) => row.port_group_id ?? []),
  );
  const rules: PolicyRule[] = [];
  const unreadable: LoadedRules['unreadable'][number][] = [];
  await new Pace().each(rows, (row) => {
    try {
      rules.push(
        Object.assign(toRule(row, ranges.get(row.port_group_id ?? '')), {
          projectId: row.project_id,
          description: row.description,
          tags: row.tags,
          revision: row.revision_number,
          createdAt: row.created_at,
          expiresAt: row.expires_at,
          managedBy: row.managed_by,
          isStateful: row.stateful,
        }),
      );
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      unreadable.push({ id: row.id, groupId: row.security_group_id, error });
    }
  });
  return { rules, unreadable };
}

/** Read apart from the rules, so that a port group in a thousand rules is read once. */
export async function loadRanges(
  db: Db,
  portGroupIds: readonly string[],
): Promise<Map<string, PortRange[]>> {
  const ids = [...new Set(portGroupIds)];
  if (ids.length === 0) return new Map();
  const entries = await kysely(db)
    .selectFrom('security_groups_port_ranges')
    .selectAll()
    .where('port_group_id', '=', anyOf(ids))
    .execute();
  const byGroup = groupBy(entries, (entry) => entry.port_group_id);
  return new Map(ids.map((id) => [id, byGroup.get(id)?.map(toRange) ?? []]));
}

/** For those who must not answer from some of the rules. */
export function requireReadable<Loaded extends Pick<LoadedRules, 'unreadable'>>(
  loaded: Loaded,
): Loaded {
  const [first] = loaded.unreadable;
  if (first) throw first.error;
  return loaded;
}

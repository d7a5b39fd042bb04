import type { Db } from '@/lib/db/database';
import { groupBy } from '@/lib/policy/group-by';
import { type Affected, affectedBy } from './affected-by';
import { type Change, keysOf } from './change';
import { type LoadedRules, loadRules } from './load-rules';

/** The rules of some security groups, group by group. */
export type RuleReader = (groupIds: readonly string[]) => Promise<LoadedRules>;

/** What a write reaches, for all its checks to share. Ask again after a change, or a wait for a lock. */
export interface WriteReach extends Affected {
  readonly rulesOf: RuleReader;
}

export async function reachOf(db: Db, changes: readonly Change[]): Promise<WriteReach> {
  return { ...(await affectedBy(db, changes.flatMap(keysOf))), rulesOf: ruleReader(db) };
}

/** Reads each group once. */
export function ruleReader(db: Db): RuleReader {
  const known = new Map<string, LoadedRules>();
  return async (groupIds) => {
    const missing = groupIds.filter((id) => !known.has(id));
    const loaded = await loadRules(db, { security_group: missing });
    const rules = groupBy(loaded.rules, ({ groupId }) => groupId);
    const unreadable = groupBy(loaded.unreadable, ({ groupId }) => groupId);
    for (const id of missing) {
      known.set(id, { rules: rules.get(id) ?? [], unreadable: unreadable.get(id) ?? [] });
    }
    const groups = [...new Set(groupIds)].flatMap((id) => known.get(id) ?? []);
    return {
      rules: groups.flatMap((group) => group.rules),
      unreadable: groups.flatMap((group) => group.unreadable),
    };
  };
}

import { mergeKey } from '@/lib/compile/merge-rules';
import { type AclRow, compileGroupAcls, RULE_KEY } from '@/lib/compile/ovn/groups';
import type { GroupRule } from '@/lib/compile/ovn/rows';

import { Tally } from '../tally';

type ByUuid = ReadonlyMap<string, AclRow>;

/** Rules may share an ACL, so a change to one compiles again those that it could be merged with. */
export class GroupAcls {
  private readonly rules = new Tally<GroupRule>();
  private readonly compiled = new Map<string, ByUuid>();
  private readonly stale = new Set<string>();

  count(rule: GroupRule, step: 1 | -1): void {
    const key = `${mergeKey(rule.rule)} ${rule.stateful}`;
    this.rules.add(key, rule, step);
    this.stale.add(key);
  }

  /** The ACLs that have gone and come since the last call. One that has changed is in both. */
  flush(): Record<'removed' | 'added', AclRow[]> {
    const changes = Array.from(this.stale, (key) => {
      const before = this.compiled.get(key) ?? new Map<string, AclRow>();
      const rows = compileGroupAcls([...this.rules.under(key).keys()]);
      const after = new Map(rows.map((row) => [row.uuid, row]));
      if (after.size > 0) this.compiled.set(key, after);
      else this.compiled.delete(key);
      return { before, after };
    });
    this.stale.clear();
    return {
      removed: changes.flatMap(({ before, after }) => notIn(after, before)),
      added: changes.flatMap(({ before, after }) => notIn(before, after)),
    };
  }
}

/** Under one key, ACLs differ only in their match and their rules. */
function notIn(others: ByUuid, rows: ByUuid): AclRow[] {
  return [...rows.values()].filter(({ uuid, columns, labels }) => {
    const other = others.get(uuid);
    return other?.columns.match !== columns.match || other.labels[RULE_KEY] !== labels[RULE_KEY];
  });
}

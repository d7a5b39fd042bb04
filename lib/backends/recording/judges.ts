import { ANY_OPERATOR_POLICY, type ObjectKey, objectKey } from '@/lib/compile/object-key';
import type { Database } from '@/lib/db/database';
import { inSnapshot } from '@/lib/db/transaction';
import { sourcesOf } from '@/lib/model/affected-by';
import { loadPolicySnapshot } from '@/lib/model/policy-snapshot';
import { groupBy } from '@/lib/policy/group-by';
import { operatorRulesFor } from '@/lib/policy/operator/policy';
import { TrafficJudge } from '@/lib/policy/traffic/judge';
import { type End, filterKeyOf, targetOf } from '@/lib/traffic/peers';

/** Each keeps alive the addresses that it was loaded with, so all are let go now and then. */
const LIFETIME_MS = 10 * 60_000;

/** A judge for each combination of project, groups and quarantine that has had traffic, until a write reaches its rules. */
export class Judges {
  private readonly known = new Map<string, TrafficJudge | undefined>();
  private readonly readers = new Map<ObjectKey, Set<string>>();
  private changedWhileLoading: Set<ObjectKey> | 'all' = new Set();
  private loading = false;
  private since = Date.now();

  constructor(private readonly database: Database) {}

  /** Without keys, anything may have changed. */
  forget(keys?: readonly ObjectKey[]): void {
    if (!keys) {
      this.changedWhileLoading = 'all';
      this.known.clear();
      this.readers.clear();
    }
    for (const key of keys ?? []) {
      if (this.loading && this.changedWhileLoading !== 'all') this.changedWhileLoading.add(key);
      for (const combination of this.readers.get(key) ?? []) this.known.delete(combination);
      this.readers.delete(key);
    }
  }

  /** By `filterKeyOf`. A combination with an unreadable rule has none. One call at a time. */
  async of(ports: readonly End[]): Promise<Map<string, TrafficJudge | undefined>> {
    if (Date.now() - this.since > LIFETIME_MS) {
      this.since = Date.now();
      this.forget();
    }
    const wanted = new Map(ports.map((port) => [filterKeyOf(port), port]));
    const found = new Map([...wanted.keys()].map((key) => [key, this.known.get(key)]));
    const missing = [...wanted].filter(([key]) => !this.known.has(key));
    if (missing.length === 0) return found;

    [this.loading, this.changedWhileLoading] = [true, new Set()];
    const security_group = [...new Set(missing.flatMap(([, port]) => port.group_ids))];
    const projectIds = [...new Set(missing.map(([, port]) => port.project_id))];
    const { rules, operatorPolicies, addresses, unreadable } = await inSnapshot(
      this.database,
      (db) => loadPolicySnapshot(db, { security_group }, projectIds),
    ).finally(() => (this.loading = false));
    const byGroup = groupBy(rules, ({ groupId }) => groupId);
    for (const [key, port] of missing) {
      const { group_ids: ids, port_security_enabled: portSecurity } = port;
      const operatorRules = operatorRulesFor(operatorPolicies, targetOf(port));
      const own = ids.flatMap((id) => byGroup.get(id) ?? []);
      const isReadable = !unreadable.some(({ groupId }) => ids.includes(groupId));
      const judge = isReadable
        ? new TrafficJudge({ operatorRules, rules: own, addresses, portSecurity })
        : undefined;
      found.set(key, judge);
      this.keep(key, judge, [
        ...ids.flatMap((id) => [objectKey('security_group', id), objectKey('rule_set', id)]),
        ...[...operatorRules, ...own].flatMap(sourcesOf),
        ANY_OPERATOR_POLICY,
      ]);
    }
    return found;
  }

  private keep(combination: string, judge: TrafficJudge | undefined, reads: ObjectKey[]): void {
    const changed = this.changedWhileLoading;
    if (changed === 'all' || reads.some((key) => changed.has(key))) return;
    this.known.set(combination, judge);
    for (const key of reads)
      this.readers.set(key, (this.readers.get(key) ?? new Set()).add(combination));
  }
}

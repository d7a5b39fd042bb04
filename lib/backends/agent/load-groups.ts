import { compileAcl, type GroupPolicy } from '@/lib/compile/director/acl';
import { type ObjectKey, objectKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import type { PortPolicy } from '@/lib/formats/port-security';
import { sourcesOf } from '@/lib/model/affected-by';
import { requireReadable } from '@/lib/model/load-rules';
import { loadPolicySnapshot, type PolicySnapshot } from '@/lib/model/policy-snapshot';
import { groupBy } from '@/lib/policy/group-by';

export interface GroupAcls {
  readonly snapshot: PolicySnapshot;
  /** Throws if they cannot be compiled. Interfaces in the same groups share one answer. */
  of(groupIds: readonly string[]): PortPolicy['acl'];
  /** Throws if one of them cannot be read. */
  policyOf(groupIds: readonly string[]): GroupPolicy;
  areStateful(groupIds: readonly string[]): boolean;
  /** The keys under which a change to the group's meaning is queued. */
  readsOf(groupId: string): ObjectKey[];
}

export async function loadGroupAcls(db: Db, groupIds: string[]): Promise<GroupAcls> {
  const snapshot = await loadPolicySnapshot(db, { security_group: groupIds });
  const rulesOf = groupBy(snapshot.rules, (rule) => rule.groupId);
  const compiled = new Map<string, PortPolicy['acl']>();
  const policyOf = (ids: readonly string[]): GroupPolicy => {
    // A group that cannot be read must not keep the others from their hosts.
    const unreadable = snapshot.unreadable.filter(({ groupId }) => ids.includes(groupId));
    return requireReadable({
      ...snapshot,
      unreadable,
      rules: ids.flatMap((id) => rulesOf.get(id) ?? []),
    });
  };

  return {
    snapshot,
    policyOf,
    areStateful: (ids) => !ids.some((id) => snapshot.statelessGroups.has(id)),
    of(ids) {
      const acl = compiled.get(ids.join()) ?? compileAcl(policyOf(ids));
      compiled.set(ids.join(), acl);
      return acl;
    },
    readsOf: (id) => [
      objectKey('security_group', id),
      objectKey('rule_set', id),
      ...(rulesOf.get(id) ?? []).flatMap(sourcesOf),
    ],
  };
}

import { compileAcl, type GroupPolicy } from '@/lib/compile/director/acl';
import { type ObjectKey, objectKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import type { PortPolicy } from '@/lib/formats/port-security';
import { groupBy } from '@/lib/policy/group-by';
import { systemActor } from '@/lib/services/identity/guards';
import { DEFAULT_LIMITS } from '@/lib/services/limits';
import { loadPolicy } from '@/lib/services/views/policy';

export interface GroupAcls {
  /** Throws if they cannot be compiled. Interfaces in the same groups share one answer. */
  of(groupIds: readonly string[]): PortPolicy['acl'];
  /** Throws if one of them cannot be read. */
  policyOf(groupIds: readonly string[]): GroupPolicy;
  /** The keys under which a change to the group's meaning is queued. */
  readsOf(groupId: string): ObjectKey[];
}

export async function loadGroupAcls(db: Db, groupIds: string[]): Promise<GroupAcls> {
  const references =
    groupIds.length === 0
      ? []
      : await db.rule.findMany({
          where: { security_group_id: { in: groupIds } },
          select: {
            security_group_id: true,
            port_group_id: true,
            remote_group_id: true,
            remote_address_group_id: true,
          },
        });
  const referencesOf = groupBy(references, (rule) => rule.security_group_id);
  const policies = await loadPolicies(db, groupIds);
  const compiled = new Map<string, PortPolicy['acl']>();
  const policyOf = (ids: readonly string[]): GroupPolicy =>
    together(ids.map((id) => policies.get(id)));

  return {
    policyOf,
    of(ids) {
      const acl = compiled.get(ids.join()) ?? compileAcl(policyOf(ids));
      compiled.set(ids.join(), acl);
      return acl;
    },
    readsOf: (id) => [
      objectKey('security_group', id),
      objectKey('rule_set', id),
      ...(referencesOf.get(id) ?? []).flatMap((rule) => {
        const sources = [
          ['port_group', rule.port_group_id],
          ['member_set', rule.remote_group_id],
          ['address_group', rule.remote_address_group_id],
        ] as const;
        return sources.flatMap(([kind, source]) => (source ? objectKey(kind, source) : []));
      }),
    ],
  };
}

/** Leaves out a group that cannot be read, which must not keep the others from their hosts. */
async function loadPolicies(db: Db, ids: string[]): Promise<Map<string, GroupPolicy>> {
  if (ids.length === 0) return new Map();
  const actor = systemActor('director');
  const read = { db, actor, limits: DEFAULT_LIMITS, activeInterfaces: new Set<string>() };
  try {
    const policy = await loadPolicy(read, { security_group_id: { in: ids } });
    const rulesOf = groupBy(policy.rules, (rule) => rule.groupId);
    return new Map(ids.map((id) => [id, { ...policy, rules: rulesOf.get(id) ?? [] }]));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const policies = new Map<string, GroupPolicy>();
    for (const id of ids.length > 1 ? ids : []) {
      const policy = (await loadPolicies(db, [id])).get(id);
      if (policy) policies.set(id, policy);
    }
    return policies;
  }
}

function together(policies: readonly (GroupPolicy | undefined)[]): GroupPolicy {
  const loaded = policies.filter((policy) => policy !== undefined);
  if (loaded.length < policies.length) throw new RangeError('a group holds an unreadable rule');
  return {
    rules: loaded.flatMap(({ rules }) => rules),
    addresses: new Map(loaded.flatMap(({ addresses }) => [...addresses])),
    statelessGroups: new Set(loaded.flatMap(({ statelessGroups }) => [...statelessGroups])),
  };
}

import { isDeepStrictEqual } from 'node:util';

import { anyOf, kysely } from '@/lib/db/query';
import { type Change, netChanges } from '@/lib/model/change';
import type { ChangeListener, Write } from '@/lib/model/context';
import type { Interface } from '@/lib/model/schemas/interfaces';

import { readOnly, refuseForCluster } from '../common/managed';

interface Marked {
  name?: string;
  managed_by?: string;
}

/** The rest of a balancer's interface says where the user's proxy is, and is theirs to set. */
const MANAGED_FIELDS = [
  'name',
  'description',
  'tags',
  'security_groups',
  'port_security_enabled',
  'enforcement_mode',
  'allowed_address_pairs',
] as const satisfies (keyof Interface)[];

/**
 * Keeps what a cluster manages read-only. It judges what was announced, so it holds for every
 * way of writing, and for operators too.
 */
export const guardManaged: ChangeListener = async (write, all) => {
  const changes = all.filter(({ manager }) => !manager);
  for (const change of changes) await refuseEdit(write, change);
  await refuseUse(write, changes);
  await refuseLoss(write, changes);
};

async function refuseEdit(write: Write, { kind, id, before, after }: Change): Promise<void> {
  const { name, managed_by } = (before ?? {}) as Marked;
  if (!managed_by) return;
  if (kind === 'interface' && before && after) {
    if (MANAGED_FIELDS.every((field) => isDeepStrictEqual(before[field], after[field]))) return;
  }
  const subject = kind === 'rule' ? 'A rule that this would change' : name || id;
  await refuseForCluster(write, managed_by, (cluster) => readOnly(subject, cluster));
}

/** A managed group takes no rule, member or share. A rule may still name it as its remote. */
async function refuseUse(write: Write, changes: readonly Change[]): Promise<void> {
  const rules = netChanges(changes, 'rule').flatMap(({ after }) => after ?? []);
  const joined = netChanges(changes, 'interface').flatMap(({ before, after }) =>
    (after?.security_groups ?? []).filter((id) => !before?.security_groups.includes(id)),
  );
  const shared = changes.flatMap(({ kind, after }) =>
    kind === 'share' && after ? after.object_id : [],
  );
  const named = rules.flatMap((rule) => [rule.security_group_id, rule.port_group_id ?? []].flat());
  const ids = [...new Set([...named, ...joined, ...shared])];
  if (ids.length === 0) return;

  const managedIn = (table: 'securitygroups' | 'security_groups_port_groups') =>
    kysely(write.db)
      .selectFrom(table)
      .select(['name', 'managed_by'])
      .where('id', '=', anyOf(ids))
      .where('managed_by', 'is not', null);
  const used = await managedIn('securitygroups')
    .unionAll(managedIn('security_groups_port_groups'))
    .limit(1)
    .executeTakeFirst();
  if (used?.managed_by)
    await refuseForCluster(write, used.managed_by, (name) => readOnly(used.name, name));
}

/** A cluster may depend on a user's group while no rule or member shows it. */
async function refuseLoss(write: Write, changes: readonly Change[]): Promise<void> {
  for (const { id, before, after } of netChanges(changes, 'security_group')) {
    if (after || !before) continue;
    const user = await write.db.cluster.findFirst({
      where: {
        project_id: before.project_id,
        OR: [{ backend_security_groups: { has: id } }, { needs: { some: { source: id } } }],
      },
    });
    if (!user) continue;
    const explain = (cluster: string): string =>
      `Cluster ${cluster} uses security group ${before.name || id} as a backend group. Change that first.`;
    await refuseForCluster(write, user.id, explain);
  }
}

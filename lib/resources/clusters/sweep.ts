import { kysely } from '@/lib/db/query';

import { deletePortGroup } from '../port-groups/write';
import { deleteRule } from '../rules/change';
import { deleteSecurityGroup } from '../security-groups/write';
import type { Job } from './job';

/**
 * Deletes the cluster's groups that have lost their last user. One that a rule or a binding still
 * names stays, empty, until that goes too: deleting it would take the user's rule along.
 */
export async function sweep({ write, cluster }: Job): Promise<void> {
  const { db } = write;
  const empty = await kysely(db)
    .selectFrom('securitygroups as g')
    .select(({ or, exists, selectFrom }) => [
      'id',
      or([
        exists(
          selectFrom('securitygrouprules').selectAll().whereRef('remote_group_id', '=', 'g.id'),
        ),
        exists(selectFrom('backend_needs').selectAll().whereRef('source', '=', 'g.id')),
      ]).as('isNamed'),
    ])
    .where('managed_by', '=', cluster.id)
    .where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom('memberships').selectAll().whereRef('security_group_id', '=', 'g.id'))),
    )
    .execute();
  for (const { id, isNamed } of empty) {
    if (!isNamed) {
      await deleteSecurityGroup(write, { id });
      continue;
    }
    const rules = await db.rule.findMany({
      where: { security_group_id: id, direction: 'ingress' },
    });
    for (const rule of rules) await deleteRule(write, { id: rule.id });
  }

  const where = { managed_by: cluster.id, rules: { none: {} } };
  for (const { id } of await db.portGroup.findMany({ where })) await deletePortGroup(write, { id });
}

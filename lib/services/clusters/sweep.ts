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
  const empty = await db.$queryRaw<{ id: string; isNamed: boolean }[]>`
    SELECT id,
      EXISTS (SELECT FROM securitygrouprules WHERE remote_group_id = g.id)
        OR EXISTS (SELECT FROM backend_needs WHERE source = g.id) AS "isNamed"
    FROM securitygroups g
    WHERE managed_by = ${cluster.id}
      AND NOT EXISTS (SELECT FROM memberships WHERE security_group_id = g.id)`;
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

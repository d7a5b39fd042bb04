import type { Change } from '@/lib/model/change';
import type { ChangeListener } from '@/lib/model/context';
import type { SecurityGroupRule } from '@/lib/model/schemas/rules';

import { startJob } from './job';
import { getCluster } from './read';
import { restore } from './reconcile';

/**
 * A rule that is not a cluster's may stand in for one of its rules, or keep one of its groups
 * alive. When such a rule changes or goes, the cluster makes up for it in the same transaction.
 */
export const repairClusters: ChangeListener = async (write, changes) => {
  const lost = changes.flatMap((change) =>
    rulesLostBy(change).map((rule) => ({ rule, manager: change.manager })),
  );
  if (lost.length === 0) return;
  const projectIds = [...new Set(lost.map(({ rule }) => rule.project_id))];
  const clusters = await write.db.cluster.findMany({ where: { project_id: { in: projectIds } } });

  for (const { id } of clusters) {
    const sources = lost
      .filter(({ manager }) => manager !== id)
      .flatMap(({ rule }) => sourceOf(rule));
    if (sources.length === 0) continue;
    const isConcerned =
      (await write.db.backendNeed.findFirst({
        where: { cluster_id: id, source: { in: sources } },
      })) ??
      (await write.db.securityGroup.findFirst({ where: { managed_by: id, id: { in: sources } } }));
    if (isConcerned) await restore(startJob(write, await getCluster(write, id)));
  }
};

function rulesLostBy({ kind, before, after }: Change): SecurityGroupRule[] {
  if (kind === 'rule' && before) return [before];
  return kind === 'security_group' && !after ? (before?.security_group_rules ?? []) : [];
}

function sourceOf({ remote_group_id, normalized_cidr, ethertype }: SecurityGroupRule): string {
  return remote_group_id ?? normalized_cidr ?? (ethertype === 'IPv4' ? '0.0.0.0/0' : '::/0');
}

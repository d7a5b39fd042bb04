import type { Read, Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';

/** Why the panel offers no change to a managed object. */
export const MANAGED_DENIAL = 'A cluster manages this. Change its load balancers instead.';

/** The same transaction, acting for a cluster. Only the clusters' own services may ask for it. */
export function onBehalfOf(write: Write, cluster: { id: string; project_id: string }): Write {
  return {
    ...write,
    manager: cluster.id,
    // Even for an operator, a name means what it does in the cluster's project.
    actor: { ...write.actor, projectId: cluster.project_id, role: 'member' },
    // These guard against large requests. A cluster's own limits bound what it writes.
    limits: { ...write.limits, bulkItems: Infinity, portGroupRanges: Infinity },
    announce: (change) => write.announce({ ...change, manager: cluster.id }),
  };
}

/** A listener refuses every such change. Call this where another refusal would come first. */
export async function refuseIfManaged(
  write: Write,
  { id, name, managed_by }: { id: string; name: string; managed_by?: string },
): Promise<void> {
  if (!managed_by || managed_by === write.manager) return;
  await refuseForCluster(write, managed_by, (cluster) => readOnly(name || id, cluster));
}

export function readOnly(subject: string, cluster: string): string {
  return `${subject} is managed by cluster ${cluster}. Change the cluster's load balancers or settings instead.`;
}

/** Refuses with a link to the cluster. `explain` is given its name. */
export async function refuseForCluster(
  { db }: Read,
  id: string,
  explain: (cluster: string) => string,
): Promise<never> {
  const { name } = await db.cluster.findUniqueOrThrow({ where: { id } });
  const blockers = [{ kind: 'cluster' as const, id, name }];
  throw new ServiceError('ManagedByCluster', explain(name), { blockers });
}

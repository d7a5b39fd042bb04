import type { Prisma } from '@/lib/db/database';
import { authorize, byId, ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { quoted } from '@/lib/policy/parsed';

import type { Balancer, Cluster, StoredPlan } from './schema';

const WITH_NODES = { nodes: { orderBy: { interface_id: 'asc' } } } as const;

export const WITH_ADDRESSES = {
  interface: { select: { fixed_ips: { orderBy: { position: 'asc' } } } },
} as const;

/** Finds a cluster by its id, or by its name in the caller's project. */
export async function getCluster(read: Read, reference: string): Promise<Cluster> {
  authorize(read, 'policy:read');
  const { db, actor } = read;
  const { id } = byId(reference);
  const rows = await db.cluster.findMany({
    where: { ...ownedBy(actor), OR: [{ id }, { name: id, project_id: actor.projectId }] },
    include: WITH_NODES,
  });
  const row = rows.find((each) => each.id === id) ?? rows[0];
  if (row) return presentCluster(row);
  throw new ServiceError(
    'ClusterNotFound',
    `Cluster ${quoted(`${reference}`)} could not be found.`,
  );
}

export async function listClusters(read: Read): Promise<Cluster[]> {
  authorize(read, 'policy:read');
  const rows = await read.db.cluster.findMany({
    where: ownedBy(read.actor),
    include: WITH_NODES,
    orderBy: [{ name: 'asc' }, { id: 'asc' }],
  });
  return rows.map(presentCluster);
}

export async function listBalancers(read: Read, cluster: string): Promise<Balancer[]> {
  const rows = await read.db.balancer.findMany({
    where: { cluster_id: (await getCluster(read, cluster)).id },
    include: WITH_ADDRESSES,
    orderBy: [{ name: 'asc' }, { stack: 'asc' }],
  });
  return rows.map(presentBalancer);
}

export async function findBalancer(
  read: Read,
  cluster: Cluster,
  id: string,
): Promise<Prisma.BalancerGetPayload<{ include: typeof WITH_ADDRESSES }>> {
  const where = { ...byId(id), cluster_id: cluster.id };
  const row = await read.db.balancer.findFirst({ where, include: WITH_ADDRESSES });
  if (row) return row;
  throw new ServiceError(
    'BalancerNotFound',
    `Load balancer ${quoted(`${id}`)} could not be found.`,
  );
}

export function presentBalancer(
  row: Prisma.BalancerGetPayload<{ include: typeof WITH_ADDRESSES }>,
): Balancer {
  const { id, name, cluster_id, interface_id } = row;
  const addresses = row.interface.fixed_ips.map(({ ip_address }) => ip_address);
  return { id, name, cluster_id, interface_id, addresses, ...(JSON.parse(row.plan) as StoredPlan) };
}

function presentCluster({
  node_group_ids,
  ...row
}: Prisma.ClusterGetPayload<{ include: typeof WITH_NODES }>): Cluster {
  return {
    ...row,
    created_at: row.created_at.toISOString(),
    updated_at: row.updated_at.toISOString(),
    nodes: row.nodes.map(({ interface_id }) => interface_id),
    disable_restricted_sg_rules: row.backend_port_mode === 'unrestricted',
  };
}

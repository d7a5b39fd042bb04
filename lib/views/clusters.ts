import { denialReason } from '@/lib/auth/permissions';
import { authorize, usableBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { getPortUse, type PortUse } from '@/lib/resources/clusters/ports';
import { getCluster, listClusters } from '@/lib/resources/clusters/read';
import type { Cluster, Named } from '@/lib/resources/clusters/schema';

export interface ClusterView extends Cluster {
  projectName: string;
  network: Named;
  balancerCount: number;
  use: PortUse;
  denial: string | undefined;
}

export interface ClusterChoices {
  networks: (Named & { interfaces: Named[] })[];
  groups: Named[];
}

const NAMED = { id: true, name: true } as const;
const BY_NAME = [{ name: 'asc' as const }, { id: 'asc' as const }];

export async function viewClusters(read: Read): Promise<ClusterView[]> {
  const views: ClusterView[] = [];
  for (const cluster of await listClusters(read)) views.push(await describe(read, cluster));
  return views;
}

export async function viewCluster(read: Read, id: string): Promise<ClusterView> {
  return describe(read, await getCluster(read, id));
}

/** What the forms offer: of a cluster's project, or else of the viewer's. */
export async function viewClusterChoices(read: Read, cluster?: Cluster): Promise<ClusterChoices> {
  authorize(read, 'policy:read');
  const project_id = cluster?.project_id ?? read.actor.projectId;
  const unmanaged = { where: { managed_by: null }, select: NAMED, orderBy: BY_NAME };
  return {
    networks: await read.db.network.findMany({
      where: { project_id, id: cluster?.network_id },
      select: { ...NAMED, interfaces: unmanaged },
      orderBy: BY_NAME,
    }),
    groups: await read.db.securityGroup.findMany({
      ...unmanaged,
      where: { ...usableBy(project_id), managed_by: null },
    }),
  };
}

async function describe(read: Read, cluster: Cluster): Promise<ClusterView> {
  const { project, network, _count } = await read.db.cluster.findUniqueOrThrow({
    where: { id: cluster.id },
    select: {
      project: { select: NAMED },
      network: { select: NAMED },
      _count: { select: { balancers: true } },
    },
  });
  return {
    ...cluster,
    projectName: project.name,
    network,
    balancerCount: _count.balancers,
    use: await getPortUse(read, cluster.id),
    denial: denialReason(read.actor, 'policy:write'),
  };
}

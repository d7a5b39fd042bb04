import { isDeepStrictEqual } from 'node:util';

import { DEFAULT_SETTINGS } from '@/lib/balancers/settings';
import { openForChange, openProject } from '@/lib/model/access';
import { announceCreate, announceDelete, announceUpdate } from '@/lib/model/announce';
import type { Target, Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import { nextRevision } from '@/lib/model/schemas/standard';
import { checkLimit, validate } from '@/lib/model/validate';

import { asUsers, refuseIfUsed, USER_COLUMNS } from '../common/in-use';
import { onBehalfOf } from '../common/managed';
import { resolveReference } from '../common/references';
import { startJob } from './job';
import { storeManifests } from './manifests';
import { getCluster } from './read';
import { reconcile } from './reconcile';
import { type Cluster, clusterCreate, clusterUpdate } from './schema';
import { settingsAfter } from './settings';

export async function createCluster(write: Write, input: unknown): Promise<Cluster> {
  const { db } = write;
  const given = validate(clusterCreate, input);
  const { name, description } = given;
  const identity = { id: crypto.randomUUID(), project_id: await openProject(write, given) };
  const inProject = onBehalfOf(write, identity);

  const others = await db.cluster.findMany({ where: { project_id: identity.project_id } });
  checkLimit('name', others.length + 1, write.limits.clusters, 'clusters in a project');
  if (others.some((other) => other.name === name)) {
    throw fieldError('Conflict', 'name', `The project already has a cluster named ${name}.`);
  }
  const network = await resolveReference(inProject, 'network', given.network, 'network');
  const settings = await settingsAfter(inProject, DEFAULT_SETTINGS, given);
  const data = { ...identity, ...settings, name, description, network_id: network.id };
  await db.cluster.createMany({ data });
  await setNodes(inProject, data, given.nodes);
  return announceCreate(write, 'cluster', await getCluster(write, data.id));
}

/** Every balancer is planned afresh, so the rules move in the transaction that saves the setting. */
export async function updateCluster(
  write: Write,
  target: Target,
  input: unknown,
): Promise<Cluster> {
  const before = await openForChange(write, target, getCluster);
  const given = validate(clusterUpdate, input);
  const inProject = onBehalfOf(write, before);
  const where = { id: before.id };
  const data = {
    ...(await settingsAfter(inProject, before, given)),
    description: given.description,
  };
  await write.db.cluster.updateMany({ where, data });
  if (given.nodes) await setNodes(inProject, before, given.nodes);

  let after = await getCluster(write, before.id);
  if (!isDeepStrictEqual(before, after)) {
    await write.db.cluster.updateMany({ where, data: nextRevision() });
    after = announceUpdate(write, 'cluster', before, await getCluster(write, before.id));
  }
  await reconcile(startJob(write, after));
  return after;
}

/** Its balancers, and all that it manages, go with it only if `cascade` says so. */
export async function deleteCluster(write: Write, target: Target, cascade: boolean): Promise<void> {
  const { db } = write;
  const before = await openForChange(write, target, getCluster);
  const subject = `Cluster ${before.name}`;
  const where = { cluster_id: before.id, stack: { not: null } };
  if (!cascade && (await db.clusterManifest.findFirst({ where }))) {
    const message = `${subject} still has load balancers or bindings. Remove them first, or ask for a cascade.`;
    throw new ServiceError('ClusterInUse', message);
  }
  const job = startJob(write, before);
  await reconcile(job, await storeManifests(job, { remove: { key: { not: '' } } }));

  const left = await db.securityGroup.findMany({
    where: { managed_by: before.id },
    select: USER_COLUMNS,
  });
  refuseIfUsed(write, asUsers('security_group', left), {
    code: 'ClusterInUse',
    subject,
    remedy:
      "Rules of yours, or another cluster's bindings, name it as their source. Delete those first.",
  });
  await db.cluster.delete({ where: { id: before.id } });
  announceDelete(write, 'cluster', before);
}

async function setNodes(
  write: Write,
  cluster: Pick<Cluster, 'id' | 'network_id'>,
  references: readonly string[],
): Promise<void> {
  const { db } = write;
  const ids = new Set<string>();
  for (const reference of references) {
    ids.add((await resolveReference(write, 'interface', reference, 'nodes')).id);
  }
  const unfit = await db.interface.findFirst({
    where: {
      id: { in: [...ids] },
      OR: [{ network_id: { not: cluster.network_id } }, { managed_by: { not: null } }],
    },
  });
  if (unfit) {
    const cause = unfit.managed_by ? 'is a load balancer' : "is not on the cluster's network";
    throw fieldError('InvalidInput', 'nodes', `Interface ${unfit.name || unfit.id} ${cause}.`);
  }
  const cluster_id = cluster.id;
  await db.clusterNode.deleteMany({ where: { cluster_id } });
  await db.clusterNode.createMany({
    data: [...ids].map((id) => ({ cluster_id, interface_id: id })),
  });
}

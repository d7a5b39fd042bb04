import { balancerForm, serviceOfForm } from '@/lib/balancers/form';
import { keyOf } from '@/lib/balancers/kinds';
import { openForChange } from '@/lib/model/access';
import type { Target, Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import { validate } from '@/lib/model/validate';

import { startJob } from './job';
import { storeManifests } from './manifests';
import { findBalancer, getCluster, presentBalancer, WITH_ADDRESSES } from './read';
import { reconcile } from './reconcile';
import type { Balancer } from './schema';

/** Creates a balancer from a form, or with `id` replaces what an earlier form said. */
export async function saveBalancer(
  write: Write,
  target: Target,
  input: unknown,
  id?: string,
): Promise<Balancer> {
  const { db } = write;
  const cluster = await openForChange(write, target, getCluster);
  const edited = id === undefined ? undefined : await findBalancer(write, cluster, id);
  const form = validate(balancerForm, input);
  const manifest = serviceOfForm(form);
  const [cluster_id, key] = [cluster.id, keyOf(manifest)];

  const stored = await db.clusterManifest.findFirst({
    where: { cluster_id, key: edited?.stack ?? key },
  });
  if (edited && !stored?.form) {
    const message = `Load balancer ${edited.name} comes from a manifest. Change that, and apply it again.`;
    throw new ServiceError('Conflict', message);
  }
  if (edited && edited.stack !== key) {
    throw fieldError('InvalidInput', 'name', 'A load balancer cannot be renamed.');
  }
  if (!edited && stored) {
    throw fieldError('Conflict', 'name', 'The cluster already has a load balancer of this name.');
  }

  const job = startJob(write, cluster);
  job.origins.set(key, 'form');
  await reconcile(job, await storeManifests(job, { put: [{ manifest, form }] }));
  const where = { cluster_id, stack: key };
  return presentBalancer(await db.balancer.findFirstOrThrow({ where, include: WITH_ADDRESSES }));
}

/** Forgets the form, the Service or the Ingresses that describe it. */
export async function deleteBalancer(write: Write, target: Target, id: string): Promise<void> {
  const cluster = await openForChange(write, target, getCluster);
  const { stack } = await findBalancer(write, cluster, id);
  const job = startJob(write, cluster);
  await reconcile(job, await storeManifests(job, { remove: { stack } }));
}

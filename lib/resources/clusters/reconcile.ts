import { keyOf } from '@/lib/balancers/kinds';
import { indexBackends, planStack } from '@/lib/balancers/plan';
import type { Context } from '@/lib/balancers/types';

import { deleteRule } from '../rules/change';
import { createRules } from '../rules/create';
import { backendEdits } from './backend-rules';
import { type Planned, writeBalancers } from './balancers';
import type { RuleEdits } from './frontends';
import { eachOrRefuse, type Job, notify } from './job';
import { allStacks, loadManifests, loadStacks } from './manifests';
import { writeNeeds } from './needs';
import { sweep } from './sweep';
import { findNodeGroups, NODES } from './targets';

/** Makes the groups, interfaces and rules of some stacks, or of all, what their manifests say. */
export async function reconcile(job: Job, touched?: readonly string[]): Promise<void> {
  const stacks = touched ?? (await allStacks(job));
  const { members, backends } = await loadStacks(job, stacks);
  const hasParams = [...members.values()].flat().some((each) => 'params' in each);
  const params = hasParams ? await loadManifests(job, ['IngressClassParams']) : [];
  const context: Context = {
    ...job.naming,
    ...indexBackends([...backends, ...params]),
    settings: job.cluster,
    mostRules: job.write.limits.balancerRules,
    notify: (notice) => notify(job, notice),
  };
  const plans = await eachOrRefuse(job, members, ([stack, manifests]) => ({
    stack,
    manifests: manifests.map(keyOf) as Planned['manifests'],
    ...planStack(context, manifests),
  }));

  const balancers = plans.flatMap(({ balancer, ...plan }) =>
    balancer ? { ...plan, balancer } : [],
  );
  const { backendGroups, edits } = await writeBalancers(job, stacks, balancers);
  const sources = await writeNeeds(
    job,
    stacks,
    plans.map((plan) => ({ ...plan, backendGroups: backendGroups.get(plan.stack) ?? [] })),
  );
  const nodes = await followNodes(job);
  const backend = await backendEdits(job, nodes.ids, touched && !nodes.moved ? sources : undefined);
  await writeRules(job, edits, backend);
  await sweep(job);
}

/** Puts the backend rules right after a change that was not the cluster's own. */
export async function restore(job: Job): Promise<void> {
  await writeRules(job, await backendEdits(job, await storedNodeGroups(job)));
  await sweep(job);
}

/** Moving a node opens no port by itself. The cluster's next change follows it, and says so. */
async function followNodes(job: Job): Promise<{ ids: string[]; moved: boolean }> {
  const { db } = job.write;
  const { id } = job.cluster;
  const isNeeded = await db.backendNeed.findFirst({ where: { cluster_id: id, target: NODES } });
  const ids = isNeeded ? await findNodeGroups(job) : [];
  const before = await storedNodeGroups(job);
  const moved = ids.join() !== before.join();
  const joined = before.length > 0 ? ids.filter((each) => !before.includes(each)) : [];
  if (joined.length > 0) {
    for (const { name } of await db.securityGroup.findMany({ where: { id: { in: joined } } })) {
      notify(job, `A node is now in security group ${name}, which gets the backend rules too.`);
    }
  }
  if (moved) await db.cluster.updateMany({ where: { id }, data: { node_group_ids: ids } });
  return { ids, moved };
}

async function storedNodeGroups({ write, cluster }: Job): Promise<string[]> {
  return (await write.db.cluster.findUniqueOrThrow({ where: { id: cluster.id } })).node_group_ids;
}

async function writeRules({ write }: Job, ...edits: RuleEdits[]): Promise<void> {
  const added = edits.flatMap(({ add }) => add);
  if (added.length > 0) await createRules(write, added);
  for (const id of edits.flatMap(({ remove }) => remove)) await deleteRule(write, { id });
}

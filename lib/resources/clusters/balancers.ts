import { refuse } from '@/lib/balancers/fault';
import { sharedGroupName } from '@/lib/balancers/names';
import type { BalancerPlan, Reference } from '@/lib/balancers/types';
import type { Prisma } from '@/lib/db/database';

import { resolveReference } from '../common/references';
import { createInterface, deleteInterface, updateInterface } from '../interfaces/write';
import { type EnsureGroup, frontendEdits, loadManagedGroups, type RuleEdits } from './frontends';
import { blaming, eachOrRefuse, type Job } from './job';
import type { Outcome, StoredPlan } from './schema';

type Row = Prisma.BalancerModel;

export interface Planned {
  stack: string;
  /** The keys of its members. */
  manifests: [string, ...string[]];
  balancer: BalancerPlan;
}

const NAME_LENGTH = 200;

/**
 * Gives each planned balancer its groups and its interface, and removes those of the other
 * stacks. Returns the backend groups of each, and the frontend rules that are still to be written.
 */
export async function writeBalancers(
  job: Job,
  stacks: readonly string[],
  planned: readonly Planned[],
): Promise<{ backendGroups: Map<string, string[]>; edits: RuleEdits }> {
  const { write, cluster, naming } = job;
  const rows = await write.db.balancer.findMany({
    where: { cluster_id: cluster.id, stack: { in: [...stacks] } },
  });
  const existing = new Map(rows.map((row) => [row.stack, row]));
  const kept = new Set(planned.map(({ stack }) => stack));
  // First, so that their addresses are free for the new ones.
  for (const row of rows.filter(({ stack }) => !kept.has(stack))) await remove(job, row);

  const ensureGroup = await loadManagedGroups(job, [
    sharedGroupName(naming, cluster.network_id),
    ...planned.flatMap(({ balancer }) => balancer.frontend ?? []),
  ]);
  const backendGroups = new Map<string, string[]>();
  const edits: RuleEdits = { add: [], remove: [] };
  await eachOrRefuse(job, planned, async (each) => {
    const { plan, add, remove } = await resolvePlan(job, each, ensureGroup);
    backendGroups.set(each.stack, plan.backend_groups);
    edits.add.push(...add);
    edits.remove.push(...remove);
    await blaming({ manifest: each.manifests[0], path: [] }, () =>
      save(job, each, plan, existing.get(each.stack)),
    );
  });
  return { backendGroups, edits };
}

async function resolvePlan(
  job: Job,
  { balancer, manifests }: Planned,
  ensureGroup: EnsureGroup,
): Promise<RuleEdits & { plan: StoredPlan }> {
  const { frontend, ownGroups } = balancer;
  const description = `Frontend of load balancer ${balancer.name.slice(0, NAME_LENGTH)}`;
  const generated = frontend && (await ensureGroup(frontend, description));
  const frontend_groups = generated ? [generated.id] : await ownGroupIds(job, ownGroups);
  const backend_groups =
    balancer.backend === 'shared'
      ? await sharedGroupIds(job, ensureGroup)
      : balancer.backend === 'frontend'
        ? frontend_groups
        : [];
  const sources = (frontend?.rules ?? []).map(({ from }) =>
    'cidr' in from ? from.cidr : from.addressGroup.value,
  );
  const edits = generated ? await frontendEdits(job, generated, frontend) : { add: [], remove: [] };
  const plan = {
    type: balancer.type,
    manifests,
    listeners: [...balancer.listeners],
    sources: [...new Set(sources)],
    frontend_groups,
    generated_frontend: generated !== undefined,
    backend_groups,
  };
  return { ...edits, plan };
}

async function sharedGroupIds(
  { cluster, naming }: Job,
  ensureGroup: EnsureGroup,
): Promise<string[]> {
  if (cluster.backend_security_groups.length > 0) return cluster.backend_security_groups;
  const description = `Marks the traffic of the load balancers of cluster ${cluster.name}`;
  return [(await ensureGroup(sharedGroupName(naming, cluster.network_id), description)).id];
}

async function ownGroupIds({ write }: Job, references: readonly Reference[]): Promise<string[]> {
  const ids = new Set<string>();
  for (const reference of references) {
    const { id, name } = await blaming(reference, () =>
      resolveReference(write, 'security_group', reference.value),
    );
    if (await write.db.securityGroup.count({ where: { id, managed_by: { not: null } } })) {
      refuse(reference, `security group ${name} is managed by a cluster; name one of your own`);
    }
    ids.add(id);
  }
  return [...ids];
}

async function save(job: Job, planned: Planned, plan: StoredPlan, before?: Row): Promise<void> {
  const { write, cluster } = job;
  const { name } = planned.balancer;
  const text = JSON.stringify(plan);
  const security_groups = groupsOf(plan);
  if (!before) {
    const { id: interface_id } = await createInterface(write, {
      network_id: cluster.network_id,
      name: `lb-${name.slice(0, NAME_LENGTH).replace('/', '-')}`,
      description: `Load balancer of cluster ${cluster.name}`,
      port_security_enabled: true,
      security_groups,
    });
    const identity = { id: crypto.randomUUID(), cluster_id: cluster.id, stack: planned.stack };
    const data = { ...identity, name, interface_id, plan: text };
    await write.db.balancer.createMany({ data });
    return record(job, 'created', { after: data });
  }
  if (before.plan === text) return record(job, 'unchanged', { before });
  if (groupsOf(JSON.parse(before.plan) as StoredPlan).join() !== security_groups.join()) {
    await updateInterface(write, { id: before.interface_id }, { security_groups });
  }
  await write.db.balancer.updateMany({ where: { id: before.id }, data: { plan: text } });
  record(job, 'updated', { before, after: { ...before, plan: text } });
}

async function remove(job: Job, before: Row): Promise<void> {
  await job.write.db.balancer.deleteMany({ where: { id: before.id } });
  await deleteInterface(job.write, { id: before.interface_id });
  record(job, 'removed', { before });
}

function groupsOf({ frontend_groups, backend_groups }: StoredPlan): string[] {
  return [...new Set([...frontend_groups, ...backend_groups])].sort();
}

function record(
  { write, cluster, report }: Job,
  result: Outcome['result'],
  states: { before: Row; after?: Row } | { before?: Row; after: Row },
): void {
  const { id, name } = (states.after ?? states.before) as Row;
  report.balancers.push({ name, result });
  if (result === 'unchanged') return;
  const [before, after] = [states.before, states.after].map(
    (row) => row && { name, cluster_id: cluster.id, ...(JSON.parse(row.plan) as StoredPlan) },
  );
  write.announce({ kind: 'balancer', id, projectId: cluster.project_id, before, after });
}

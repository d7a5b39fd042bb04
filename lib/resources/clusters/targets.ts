import type { Stated } from '@/lib/balancers/annotations';
import { type Place, refuse } from '@/lib/balancers/fault';
import { clusterTagKey } from '@/lib/balancers/names';
import { type Selector, selects } from '@/lib/balancers/selector';
import type { Need } from '@/lib/balancers/types';
import type { Prisma } from '@/lib/db/database';
import { fieldError } from '@/lib/model/errors';
import { listBriefly } from '@/lib/model/validate';
import { accepted, type Parsed, refused } from '@/lib/policy/parsed';
import { containsAddress, storedPrefix } from '@/lib/policy/prefix';

import { type Job, notify } from './job';
import { loadManifests } from './manifests';

/** In a need's row, stands for the groups of whichever interfaces are the nodes. */
export const NODES = 'nodes';

const select = {
  id: true,
  name: true,
  memberships: { select: { security_group: true } },
} as const satisfies Prisma.InterfaceSelect;

type Target = Prisma.InterfaceGetPayload<{ select: typeof select }>;

/** Gives the groups that take a need's rules, or `NODES`. */
export type FindTargets = (need: Need) => string[];

export async function findNodeGroups(job: Job): Promise<string[]> {
  const where = { id: { in: job.cluster.nodes } };
  const nodes = await job.write.db.interface.findMany({ where, select });
  if (nodes.length === 0) notify(job, 'The cluster has no nodes, so no node port is opened.');
  const ids = nodes.flatMap((node) => {
    const group = groupTakingRules(job, node);
    if (!group.ok) throw fieldError('InvalidInput', 'nodes', group.message);
    return group.value ?? [];
  });
  return [...new Set(ids)].sort();
}

/** Looks up the interfaces of all these needs' pods and selected nodes at once. */
export async function locateTargets(job: Job, needs: readonly Need[]): Promise<FindTargets> {
  const holders = await holdersOf(job, [...new Set(needs.flatMap(({ pods }) => pods ?? []))]);
  const selectNodes = needs.some((need) => need.nodeSelector) ? await locateNodes(job) : undefined;
  return ({ pods, nodeSelector, place }) => {
    if (nodeSelector && selectNodes) return selectNodes(nodeSelector);
    if (!pods) return [NODES];
    const unknown = pods.filter((address) => !holders.get(address)?.length);
    if (unknown.length > 0) {
      const message = `no interface on the cluster's network has ${listBriefly(unknown)}, so no port is opened there`;
      notify(job, { ...place, message });
    }
    return groupsOf(
      job,
      [...new Set(pods.flatMap((address) => holders.get(address) ?? []))],
      place,
    );
  };
}

/** A Node is the cluster's node that has its name, or one of its addresses. */
async function locateNodes(job: Job): Promise<(selector: Stated<Selector>) => string[]> {
  const manifests = await loadManifests(job, ['Node']);
  const labels = new Map(
    manifests.flatMap(({ metadata, status }) =>
      [metadata.name, ...(status?.addresses ?? []).map(({ address }) => address)].map((key) => [
        key,
        metadata.labels,
      ]),
    ),
  );
  const rows = await job.write.db.interface.findMany({
    where: { id: { in: job.cluster.nodes } },
    select: { ...select, fixed_ips: { select: { ip_address: true } } },
  });
  const nodes = rows.map((node) => {
    const keys = [...node.fixed_ips.map(({ ip_address }) => ip_address), node.name];
    return { ...node, labels: keys.map((key) => labels.get(key)).find(Boolean) };
  });
  return (selector) => {
    if (manifests.length === 0) {
      // With one group for all the nodes, the rules go there whichever are selected.
      const all = groupsOf(job, nodes, selector);
      if (all.length <= 1) return all;
      refuse(
        selector,
        'selects among nodes of several security groups, which needs their labels; add nodes to kubectl get',
      );
    }
    const selected = nodes.filter((node) => node.labels && selects(selector.value, node.labels));
    const message = "selects none of the cluster's nodes, so no port is opened";
    if (selected.length === 0) notify(job, { ...selector, message });
    return groupsOf(job, selected, selector);
  };
}

function groupsOf(job: Job, targets: readonly Target[], place: Place): string[] {
  const ids = targets.flatMap((target) => {
    const group = groupTakingRules(job, target);
    return group.ok ? (group.value ?? []) : refuse(place, group.message);
  });
  return [...new Set(ids)];
}

/** A pod has an interface of its own, or lives behind an address pair of its node's. */
async function holdersOf(
  { write: { db }, cluster: { network_id, project_id } }: Job,
  addresses: string[],
): Promise<Map<string, Target[]>> {
  if (addresses.length === 0) return new Map();
  const onNetwork = { interface: { network_id, project_id } };
  const shown = { ip_address: true, interface: { select } } as const;
  const fixed = await db.fixedIp.findMany({
    where: { ...onNetwork, ip_address: { in: addresses } },
    select: shown,
  });
  const holders = new Map(fixed.map((row) => [row.ip_address, [row.interface]]));
  const others = addresses.filter((address) => !holders.has(address));
  if (others.length === 0) return holders;

  const rows = await db.addressPair.findMany({ where: onNetwork, select: shown });
  const pairs = rows
    .map((row) => ({ prefix: storedPrefix(row.ip_address), holder: row.interface }))
    .filter(({ prefix }) => prefix.length > 0);
  for (const text of others) {
    const address = storedPrefix(text);
    const holding = pairs.filter(({ prefix }) => containsAddress(prefix, address));
    holders.set(
      text,
      holding.map(({ holder }) => holder),
    );
  }
  return holders;
}

/** A target's only group, or among several the one that is tagged for the cluster. */
function groupTakingRules(job: Job, { id, name, memberships }: Target): Parsed<string | undefined> {
  const subject = `Interface ${name || id}`;
  const groups = memberships.map(({ security_group }) => security_group);
  if (groups.length === 0) {
    notify(job, `${subject} is in no security group, so no rule is written for it.`);
    return accepted(undefined);
  }
  const key = clusterTagKey(job.cluster.name);
  const tagged = groups.filter(({ tags }) => tags.some((tag) => tag.split('=')[0] === key));
  const [group, rival] = groups.length === 1 ? groups : tagged;
  if (!group || rival) {
    return refused(
      `${subject} is in ${groups.length} security groups. Tag exactly one of them ${key}, to take the backend rules.`,
    );
  }
  if (group.managed_by) return refused(`${subject} is itself a load balancer.`);
  if (group.project_id === job.cluster.project_id) return accepted(group.id);
  return refused(
    `${subject} is in group ${group.name}, which only its own project can add rules to.`,
  );
}

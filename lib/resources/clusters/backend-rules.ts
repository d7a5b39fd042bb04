import {
  type BackendRule,
  backendRules,
  isPrefixSource,
  laneKey,
} from '@/lib/balancers/backend-rules';
import { BACKEND_RULE_DESCRIPTION, portGroupName } from '@/lib/balancers/names';
import { announceUpdate } from '@/lib/model/announce';
import { toEntry, toRange } from '@/lib/model/schemas/port-group-entries';
import { nextRevision, presentStandard } from '@/lib/model/schemas/standard';
import { notAmong } from '@/lib/policy/port-entries';

import { getPortGroup } from '../port-groups/read';
import { createPortGroup } from '../port-groups/write';
import { toColumns } from '../rules/checks';
import type { RuleEdits } from './frontends';
import type { Job } from './job';
import { loadDemands } from './needs';

/**
 * What makes the backend rules from some sources, or from all, meet the stored needs. The port
 * groups of `exact` mode are brought up to date on the way.
 */
export async function backendEdits(
  job: Job,
  node_group_ids: readonly string[],
  touched?: readonly string[],
): Promise<RuleEdits> {
  const { write, cluster, report } = job;
  // A prefix has several spellings, so its rules cannot be picked out by their source.
  const sources = touched?.some(isPrefixSource) ? undefined : touched;
  const demands = await loadDemands(write.db, { id: cluster.id, node_group_ids }, sources);
  const wanted = new Map<string, RuleEdits['add'][number]>();
  for (const rule of backendRules(demands, cluster)) {
    const draft = await draftOf(job, rule);
    wanted.set(`${rule.target} ${toColumns(draft).fingerprint}`, draft);
  }

  const stored = await write.db.rule.findMany({
    where: {
      project_id: cluster.project_id,
      direction: 'ingress',
      ...(sources && { remote_group_id: { in: [...sources] } }),
    },
    select: {
      id: true,
      security_group_id: true,
      fingerprint: true,
      managed_by: true,
      description: true,
    },
  });
  // An equal rule of the user's meets the need, and stays the user's.
  const outdated = stored
    .filter((rule) => !wanted.delete(`${rule.security_group_id} ${rule.fingerprint}`))
    .filter(
      (rule) => rule.managed_by === cluster.id && rule.description === BACKEND_RULE_DESCRIPTION,
    );
  report.backend_rules.added += wanted.size;
  report.backend_rules.removed += outdated.length;
  return { add: [...wanted.values()], remove: outdated.map(({ id }) => id) };
}

async function draftOf(job: Job, rule: BackendRule): Promise<RuleEdits['add'][number]> {
  const { target, source, protocol, family, ports } = rule;
  return {
    security_group_id: target,
    description: BACKEND_RULE_DESCRIPTION,
    direction: 'ingress',
    ethertype: `IPv${family}`,
    protocol,
    ...(isPrefixSource(source) ? { remote_ip_prefix: source } : { remote_group_id: source }),
    ...(rule.viaPortGroup
      ? { port_group_id: await portGroupOf(job, rule) }
      : ports.map(toEntry)[0]),
  };
}

async function portGroupOf({ write, cluster, naming }: Job, rule: BackendRule): Promise<string> {
  const { db } = write;
  const { project_id } = cluster;
  const { name, tags } = portGroupName(naming, rule.protocol, laneKey(rule));
  const found = await db.portGroup.findFirst({
    where: { project_id, name, managed_by: cluster.id },
  });
  if (!found) {
    const description = `The ports that the load balancers of cluster ${cluster.name} need`;
    const ports = rule.ports.map(toEntry);
    return (await createPortGroup(write, { project_id, name, tags, description, ports })).id;
  }

  const before = await getPortGroup(write, found.id);
  const held = before.ports.map(toRange);
  const [added, removed] = [notAmong(held, rule.ports), notAmong(rule.ports, held)];
  if (added.length + removed.length === 0) return found.id;
  // Not through addPorts and removePorts, which would read a long list four times.
  const port_group_id = found.id;
  const starts = { in: removed.map(({ min }) => min) };
  await db.portRange.deleteMany({ where: { port_group_id, port_range_min: starts } });
  await db.portRange.createMany({
    data: added.map((range) => ({ ...toEntry(range), port_group_id })),
  });
  const row = await db.portGroup.update({ where: { id: found.id }, data: nextRevision() });
  const after = { ...before, ...presentStandard(row), ports: rule.ports.map(toEntry) };
  return announceUpdate(write, 'port_group', before, after).id;
}

import { z } from 'zod';

import { backendRules } from '@/lib/balancers/backend-rules';
import { BACKEND_RULE_DESCRIPTION } from '@/lib/balancers/names';
import type { Read } from '@/lib/model/context';
import { groupBy } from '@/lib/policy/group-by';

import { countOf, portsOf, TRANSPORTS } from './backend-ports';
import { loadDemands } from './needs';
import { getCluster } from './read';
import { NODES } from './targets';

const transport = z.enum(TRANSPORTS);
const ranges = z.array(z.object({ min: z.int(), max: z.int() })).readonly();

export const portUse = z.object({
  needed: z.int().describe('Ports that some target or health check uses'),
  open: z.int().describe("Ports that the cluster's backend rules admit"),
  protocols: z.array(z.object({ protocol: transport, needed: ranges, open: ranges })),
  target_groups: z.array(z.string()).describe('The security groups that hold the backend rules'),
  rules: z.int().describe('Backend rules that the cluster manages'),
  rules_with_a_group_each: z.int().describe('The same, if no backend group were shared'),
});

export const neededPort = z.object({
  protocol: transport,
  port: z.int().nullable().describe('Null is every port'),
  users: z.array(
    z.object({
      service: z.string(),
      purpose: z.enum(['traffic', 'health', 'binding']),
      owner: z.string().describe('The Ingress, ingress group, Service or binding that asks'),
    }),
  ),
});

export type PortUse = z.output<typeof portUse>;
export type NeededPort = z.output<typeof neededPort>;

/** Sets the ports that a cluster needs against those that it opens. */
export async function getPortUse(read: Read, reference: string): Promise<PortUse> {
  const { db } = read;
  const cluster = await getCluster(read, reference);
  const row = await db.cluster.findUniqueOrThrow({ where: { id: cluster.id } });
  const demands = await loadDemands(db, row);
  const rules = backendRules(demands, cluster);
  const protocols = TRANSPORTS.map((protocol) => ({
    protocol,
    needed: portsOf(demands, protocol),
    open: portsOf(rules, protocol),
  })).filter(({ needed }) => needed.length > 0);

  const lanes = await db.backendNeed.groupBy({
    by: ['stack', 'target', 'protocol', 'family'],
    where: { cluster_id: cluster.id },
  });
  const groupsBehind = (target: string): number =>
    target === NODES ? row.node_group_ids.length : 1;
  return {
    needed: countOf(demands),
    open: countOf(rules),
    protocols,
    target_groups: [...new Set(demands.map(({ target }) => target))],
    rules: await db.rule.count({
      where: {
        project_id: cluster.project_id,
        managed_by: cluster.id,
        description: BACKEND_RULE_DESCRIPTION,
      },
    }),
    rules_with_a_group_each: lanes.reduce((sum, { target }) => sum + groupsBehind(target), 0),
  };
}

/** Each needed port, with the services that need it. With `stack`, only that balancer's. */
export async function listNeededPorts(
  read: Read,
  reference: string,
  stack?: string,
): Promise<NeededPort[]> {
  const rows = await read.db.backendNeed.groupBy({
    by: ['protocol', 'port', 'service', 'purpose', 'stack'],
    where: { cluster_id: (await getCluster(read, reference)).id, stack },
    orderBy: [{ protocol: 'asc' }, { port: 'asc' }, { service: 'asc' }, { stack: 'asc' }],
  });
  return [...groupBy(rows, ({ protocol, port }) => `${protocol} ${port}`).values()].map((same) => {
    const users = same.map(({ service, purpose, stack }) => ({ service, purpose, owner: stack }));
    return { protocol: same[0].protocol, port: same[0].port, users } as NeededPort;
  });
}

import { backendRules, type Lane } from '@/lib/balancers/backend-rules';
import type { Db } from '@/lib/db/database';
import type { BackendPorts } from '@/lib/policy/findings/types';
import { groupBy } from '@/lib/policy/group-by';
import { countPorts, type PortRange, type PortSet, portSet } from '@/lib/policy/port-set';

import { loadDemands } from './needs';

type Ported = Lane & { ports: readonly PortRange[] };

export const TRANSPORTS = ['tcp', 'udp'] as const;

/** For each group that holds backend rules: how many ports each cluster needs there, and opens. */
export async function loadBackendPorts(
  db: Db,
  projectIds: readonly string[],
): Promise<Map<string, (BackendPorts & { groupId: string })[]>> {
  const clusters = await db.cluster.findMany({
    where: { project_id: { in: [...projectIds] }, backend_port_mode: { not: 'exact' } },
    orderBy: { name: 'asc' },
  });
  const counts = [];
  for (const { id, name, ...cluster } of clusters) {
    const demands = await loadDemands(db, { id, ...cluster });
    for (const [groupId, own] of groupBy(demands, ({ target }) => target)) {
      const [needed, open] = [countOf(own), countOf(backendRules(own, cluster))];
      counts.push({ groupId, cluster: { id, name }, needed, open });
    }
  }
  return groupBy(counts, ({ groupId }) => groupId);
}

export function portsOf(lanes: readonly Ported[], protocol: Lane['protocol']): PortSet {
  return portSet(lanes.filter((lane) => lane.protocol === protocol).flatMap(({ ports }) => ports));
}

/** A port counts once for each protocol, whatever the source. */
export function countOf(lanes: readonly Ported[]): number {
  return TRANSPORTS.reduce((sum, protocol) => sum + countPorts(portsOf(lanes, protocol)), 0);
}

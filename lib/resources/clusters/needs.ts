import { sql } from 'kysely';

import type { Demand } from '@/lib/balancers/backend-rules';
import type { Need, Source } from '@/lib/balancers/types';
import type { Db, Prisma } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';
import { FIRST_PORT, LAST_PORT } from '@/lib/policy/port-set';

import { resolveReference } from '../common/references';
import { blaming, eachOrRefuse, type Job, sha256 } from './job';
import { locateTargets, NODES } from './targets';

type Row = Prisma.BackendNeedModel;

export interface StackNeeds {
  stack: string;
  needs: readonly Need[];
  /** The balancer's backend groups. */
  backendGroups: readonly string[];
}

/** Replaces the needs of some stacks, and gives every source that they had or have. */
export async function writeNeeds(
  job: Job,
  stacks: readonly string[],
  wanted: readonly StackNeeds[],
): Promise<string[]> {
  const { db } = job.write;
  const cluster_id = job.cluster.id;
  const findTargets = await locateTargets(
    job,
    wanted.flatMap(({ needs }) => needs),
  );
  const rows = new Map<string, Row>();
  await eachOrRefuse(job, wanted, async ({ stack, needs, backendGroups }) => {
    for (const need of needs) {
      const { service, purpose, protocol, family, port } = need;
      for (const source of await sourcesOf(job, need.source, backendGroups)) {
        for (const target of findTargets(need)) {
          const row = {
            cluster_id,
            stack,
            service,
            purpose,
            source,
            target,
            protocol,
            family,
            port,
          };
          const id = sha256(JSON.stringify(row)).slice(0, 32);
          rows.set(id, { id, ...row });
        }
      }
    }
  });

  const stored = await db.backendNeed.findMany({
    where: { cluster_id, stack: { in: [...stacks] } },
  });
  const sources = new Set([...stored, ...rows.values()].map(({ source }) => source));
  const outdated = stored.map(({ id }) => id).filter((id) => !rows.delete(id));
  if (outdated.length > 0) await db.backendNeed.deleteMany({ where: { id: { in: outdated } } });
  if (rows.size > 0) await db.backendNeed.createMany({ data: [...rows.values()] });
  return [...sources];
}

/** Sums the needs in the database, so that no balancer is loaded for another's sake. */
export async function loadDemands(
  db: Db,
  cluster: { id: string; node_group_ids: readonly string[] },
  sources?: readonly string[],
): Promise<Demand[]> {
  const query = kysely(db);
  const needs = query
    .selectFrom('backend_needs')
    .select((eb) => [
      'target',
      'source',
      'protocol',
      'family',
      eb('purpose', '=', sql.lit('binding')).as('isHandWritten'),
      eb.fn.jsonAgg(eb.ref('port')).distinct().as('ports'),
    ])
    .where('cluster_id', '=', cluster.id)
    .$if(sources !== undefined, (some) => some.where('source', '=', anyOf(sources ?? [])))
    .groupBy(['target', 'source', 'protocol', 'family', 'isHandWritten']);
  const rows = await query
    .selectFrom(needs.as('need'))
    .innerJoin('securitygroups', (join) =>
      join.on((eb) =>
        eb('id', '=', eb.ref('target')).or(
          eb('target', '=', NODES).and('id', '=', anyOf(cluster.node_group_ids)),
        ),
      ),
    )
    .select(['id as target', 'source', 'protocol', 'family', 'isHandWritten', 'ports'])
    .orderBy('id')
    .orderBy('source')
    .orderBy('protocol')
    .orderBy('family')
    .$narrowType<Pick<Demand, 'protocol' | 'family' | 'isHandWritten'>>()
    .execute();
  return rows.map((row) => ({
    ...row,
    ports: row.ports.map((port) => ({ min: port ?? FIRST_PORT, max: port ?? LAST_PORT })),
  }));
}

async function sourcesOf(
  { write }: Job,
  source: Source,
  backendGroups: readonly string[],
): Promise<readonly string[]> {
  if (source === 'balancer') return backendGroups;
  if ('cidr' in source) return [source.cidr];
  const { group } = source;
  const { id } = await blaming(group, () => resolveReference(write, 'security_group', group.value));
  return [id];
}

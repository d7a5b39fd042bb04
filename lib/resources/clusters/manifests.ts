import { refuse } from '@/lib/balancers/fault';
import type { BalancerForm } from '@/lib/balancers/form';
import { keyOf, type Manifest, placeIn } from '@/lib/balancers/kinds';
import { servicesOf, stackOf } from '@/lib/balancers/plan';
import type { Prisma } from '@/lib/db/database';
import { kysely, textArray } from '@/lib/db/query';
import { checkLimit } from '@/lib/model/validate';
import { groupBy } from '@/lib/policy/group-by';

import { eachOrRefuse, type Job } from './job';
import type { Outcome } from './schema';

type Row = Prisma.ClusterManifestModel;

export interface Edit {
  put?: readonly { manifest: Manifest; form?: BalancerForm }[];
  /** Selects stored manifests to remove, unless they are put. */
  remove?: Prisma.ClusterManifestWhereInput;
}

/** Stores an edit, and gives the stacks that it may have changed. It reads no other manifest. */
export async function storeManifests(job: Job, { put = [], remove }: Edit): Promise<string[]> {
  const { db, limits } = job.write;
  const cluster_id = job.cluster.id;
  checkLimit('files', put.length, limits.clusterManifests, 'manifests for a cluster');
  const rows = await eachOrRefuse(job, put, ({ manifest, form }): Row => ({
    cluster_id,
    key: keyOf(manifest),
    stack: stackOf(manifest) ?? null,
    services: servicesOf(manifest),
    content: JSON.stringify(manifest),
    form: form ? JSON.stringify(form) : null,
  }));
  const keys = new Set(rows.map(({ key }) => key));
  const earlier = await db.clusterManifest.findMany({
    where: { cluster_id, OR: [{ key: { in: [...keys] } }, ...(remove ? [remove] : [])] },
    orderBy: { key: 'asc' },
  });
  const stored = new Map(earlier.map((row) => [row.key, row]));
  await eachOrRefuse(job, put, ({ manifest, form }) => {
    if (form || !stored.get(keyOf(manifest))?.form) return;
    refuse(placeIn(manifest, 'metadata', 'name'), 'a load balancer from the form has this name');
  });

  const changed = rows.filter((row) => record(job, stored.get(row.key), row) !== 'unchanged');
  const removed = earlier.filter(({ key }) => !keys.has(key));
  for (const row of removed) record(job, row, undefined);
  const outdated = [...changed, ...removed].map(({ key }) => key).filter((key) => stored.has(key));
  if (outdated.length > 0) {
    await db.clusterManifest.deleteMany({ where: { cluster_id, key: { in: outdated } } });
  }
  if (changed.length > 0) {
    await db.clusterManifest.createMany({ data: changed });
    const count = await db.clusterManifest.count({ where: { cluster_id } });
    checkLimit('files', count, limits.clusterManifests, 'manifests for a cluster');
  }
  return stacksTouchedBy(job, [...earlier, ...rows]);
}

export async function allStacks({ write, cluster }: Job): Promise<string[]> {
  const where = { cluster_id: cluster.id };
  const rows = await write.db.clusterManifest.findMany({ where, select: { stack: true } });
  return [...new Set(rows.flatMap(({ stack }) => stack ?? []))];
}

/** All of those kinds, or with `keys` only these. */
export async function loadManifests<Kind extends Manifest['kind']>(
  { write, cluster }: Job,
  kinds: readonly Kind[],
  keys?: string[],
): Promise<Extract<Manifest, { kind: Kind }>[]> {
  const rows = await write.db.clusterManifest.findMany({
    where: {
      cluster_id: cluster.id,
      key: keys && { in: keys },
      OR: kinds.map((kind) => ({ key: { startsWith: `${kind} ` } })),
    },
    orderBy: { key: 'asc' },
  });
  return rows.map(manifestOf) as Extract<Manifest, { kind: Kind }>[];
}

/** The members of each stack that still has any, and the Services and slices behind them. */
export async function loadStacks(
  job: Job,
  stacks: readonly string[],
): Promise<{ members: Map<string, [Manifest, ...Manifest[]]>; backends: Manifest[] }> {
  const rows = await job.write.db.clusterManifest.findMany({
    where: { cluster_id: job.cluster.id, stack: { in: [...stacks] } },
    orderBy: { key: 'asc' },
  });
  const related = await concerning(job, rows);
  const members = groupBy(rows.map(manifestOf), (manifest) => stackOf(manifest) ?? '');
  return { members, backends: related.filter(describesBackends).map(manifestOf) };
}

async function stacksTouchedBy(job: Job, rows: readonly Row[]): Promise<string[]> {
  const dependents = await concerning(job, rows.filter(describesBackends));
  return [...new Set([...rows, ...dependents].flatMap(({ stack }) => stack ?? []))];
}

/** The stored manifests that have a Service in common with any of these. */
async function concerning({ write, cluster }: Job, rows: readonly Row[]): Promise<Row[]> {
  const services = [...new Set(rows.flatMap((row) => row.services))];
  if (services.length === 0) return [];
  return kysely(write.db)
    .selectFrom('cluster_manifests')
    .selectAll()
    .where('services', '&&', textArray(services))
    .where('cluster_id', '=', cluster.id)
    .orderBy('key')
    .execute();
}

function describesBackends({ key }: Row): boolean {
  return /^(Service|EndpointSlice) /.test(key);
}

function manifestOf({ content }: Row): Manifest {
  return JSON.parse(content) as Manifest;
}

function record({ write, cluster, report }: Job, before?: Row, after?: Row): Outcome['result'] {
  const name = (after ?? before)?.key ?? '';
  const isSame = before?.content === after?.content && before?.form === after?.form;
  const result = isSame ? 'unchanged' : !before ? 'created' : after ? 'updated' : 'removed';
  report.manifests.push({ name, result });
  const logged = (row?: Row) => row && { name, cluster_id: cluster.id, content: row.content };
  if (!isSame) {
    const states = { before: logged(before), after: logged(after) };
    write.announce({ kind: 'manifest', id: name, projectId: cluster.project_id, ...states });
  }
  return result;
}

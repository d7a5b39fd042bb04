import { hash, randomUUID } from 'node:crypto';

import type { Db } from '@/lib/db/database';
import { anyOf, kysely, rowsOf } from '@/lib/db/query';
import type { TrafficBatch } from '@/lib/formats/traffic-protocol';

import { sumOf } from '@/lib/policy/sum-of';
import { greatest, lastOf, least, mergedBy } from './store-records';
import { HOUR_MS, startOf } from './stored';

/** A batch with the server's times, whose run is named by its host too. */
export type Arrived = Omit<TrafficBatch, 'sentAt'> & { hostId: string };

/** Notes who was watched and what was lost. Gives the batches that had not been taken before; each run may have only one. */
export async function storeWatch(db: Db, batches: readonly Arrived[]): Promise<Set<Arrived>> {
  const query = kysely(db);
  const blanks = mergedBy(
    batches,
    ({ run }) => run,
    ([{ run, from }]) => ({
      id: run,
      sequence: 0,
      heard_until: new Date(from),
      digest: '',
    }),
  );
  // The update changes nothing. It locks each run, against a retry that reaches another server.
  const runs = await query
    .insertInto('watch_runs')
    .expression(rowsOf('watch_runs', blanks))
    .onConflict((conflict) =>
      conflict.column('id').doUpdateSet((eb) => ({ id: eb.ref('excluded.id') })),
    )
    .returningAll()
    .execute();
  const byId = new Map(runs.map((run) => [run.id, run]));
  const fresh = batches.filter(({ run, sequence }) => sequence > (byId.get(run)?.sequence ?? 0));
  if (fresh.length === 0) return new Set();

  const rows = [];
  for (const batch of fresh) {
    const { sequence, heard_until, digest } = byId.get(batch.run) as (typeof runs)[number];
    const next = hash(
      'sha256',
      batch.ports
        .map(({ id, sees }) => id + sees)
        .sort()
        .join(),
    );
    const isUnbroken = batch.sequence === sequence + 1;
    if (!isUnbroken || next !== digest) await movePeriods(db, batch, heard_until, isUnbroken);
    const until = new Date(Math.max(batch.to, heard_until.getTime()));
    rows.push({ id: batch.run, sequence: batch.sequence, heard_until: until, digest: next });
  }
  await query
    .insertInto('watch_runs')
    .expression(rowsOf('watch_runs', rows))
    .onConflict((conflict) =>
      conflict.column('id').doUpdateSet((eb) => ({
        sequence: eb.ref('excluded.sequence'),
        heard_until: eb.ref('excluded.heard_until'),
        digest: eb.ref('excluded.digest'),
      })),
    )
    .execute();
  await storeLosses(db, fresh);
  return new Set(fresh);
}

async function movePeriods(
  db: Db,
  { run: run_id, from, ports }: Arrived,
  heardUntil: Date,
  isUnbroken: boolean,
): Promise<void> {
  const open = await db.watchPeriod.findMany({ where: { run_id, ended_at: null } });
  const wanted = new Map(ports.map(({ id, sees }) => [id, sees as string]));
  const staying = open.filter(
    ({ interface_id, sees }) => isUnbroken && wanted.get(interface_id) === sees,
  );
  for (const { interface_id } of staying) wanted.delete(interface_id);
  const stayingIds = new Set(staying.map(({ id }) => id));
  const ended = open.flatMap(({ id }) => (stayingIds.has(id) ? [] : id));
  await db.watchPeriod.updateMany({ where: { id: { in: ended } }, data: { ended_at: heardUntil } });
  const started_at = new Date(from);
  await db.watchPeriod.createMany({
    data: Array.from(wanted, ([interface_id, sees]) => ({
      id: randomUUID(),
      interface_id,
      run_id,
      sees,
      started_at,
    })),
  });
}

async function storeLosses(db: Db, batches: readonly Arrived[]): Promise<void> {
  const losses = batches.flatMap(({ from, to, ports }) =>
    ports.flatMap(({ id, lost = 0, missedSince }) =>
      lost > 0 || missedSince !== undefined
        ? { id, lost, missedSince, first: missedSince ?? from, last: to }
        : [],
    ),
  );
  if (losses.length === 0) return;
  const rows = mergedBy(
    losses,
    ({ id, last }) => `${id} ${Math.floor(last / HOUR_MS)}`,
    (same) => ({
      interface_id: same[0].id,
      start: startOf(HOUR_MS, same[0].last),
      first_at: new Date(Math.min(...same.map(({ first }) => first))),
      last_at: lastOf(same),
      count: sumOf(same, ({ lost }) => lost),
      is_counted: same.every(({ missedSince }) => missedSince === undefined),
    }),
  );
  await kysely(db)
    .insertInto('traffic_losses')
    .expression(rowsOf('traffic_losses', rows))
    .onConflict((conflict) =>
      conflict.columns(['interface_id', 'start']).doUpdateSet((eb) => ({
        first_at: least(eb.ref('traffic_losses.first_at'), eb.ref('excluded.first_at')),
        last_at: greatest(eb.ref('traffic_losses.last_at'), eb.ref('excluded.last_at')),
        count: eb('traffic_losses.count', '+', eb.ref('excluded.count')),
        is_counted: least(eb.ref('traffic_losses.is_counted'), eb.ref('excluded.is_counted')),
      })),
    )
    .execute();
}

/** The interfaces that these runs have ever watched, each as its run's id followed by its own. */
export async function loadEverWatched(db: Db, runs: readonly string[]): Promise<Set<string>> {
  if (runs.length === 0) return new Set();
  const rows = await kysely(db)
    .selectFrom('watch_periods')
    .select(['run_id', 'interface_id'])
    .distinct()
    .where('run_id', '=', anyOf(runs))
    .execute();
  return new Set(rows.map(({ run_id, interface_id }) => run_id + interface_id));
}

import type { ObjectKey } from '@/lib/compile/object-key';
import type { Database, Db } from '@/lib/db/database';
import { anyOf } from '@/lib/db/query';
import { inTransaction } from '@/lib/db/transaction';
import type { TrafficBatch } from '@/lib/formats/traffic-protocol';
import { Pace } from '@/lib/model/pace';
import { type Judged, judgeRecord } from '@/lib/traffic/attribute';
import { type End, filterKeyOf, selectEnds } from '@/lib/traffic/peers';
import { storeRecords } from '@/lib/traffic/store-records';
import { storeUse } from '@/lib/traffic/store-use';
import { type Arrived, loadEverWatched, storeWatch } from '@/lib/traffic/store-watch';

import { Judges } from './judges';

/** What recording needs to know of the backends. */
export interface Watching {
  /** Resolves once every write from before the call is known. */
  catchUp(): Promise<void>;
  /** Undefined unless the host's agent has been given the interface. There is no version while it is being compiled. */
  sentTo(hostId: string, interfaceId: string): { version?: string } | undefined;
  /** Calls back with the keys of each write. Without them, anything may have changed. */
  onChange(listener: (keys: readonly ObjectKey[] | undefined) => void): void;
}

/** Is given each record once it is stored. It must not throw. */
export type OnStored = (records: readonly Judged[]) => Promise<void>;

interface Waiting {
  batch: Arrived;
  resolve(): void;
  reject(error: unknown): void;
}

/** The embedded database serves nobody else during a transaction. */
const RECORDS_AT_ONCE = 2500;
/** A smaller difference between two clocks may be the time that a request took. */
const CLOCK_SLACK_MS = 5000;

/** Stores batches, one transaction at a time. Those that arrive together share one. */
export class Lane {
  private readonly judges: Judges;
  private waiting: Waiting[] = [];
  private running: Promise<void> | undefined;

  constructor(
    private readonly database: Database,
    private readonly watching: Watching,
    private readonly onStored: OnStored,
  ) {
    this.judges = new Judges(database);
    watching.onChange((keys) => this.judges.forget(keys));
  }

  take(hostId: string, batch: TrafficBatch): Promise<void> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ batch: onArrival(hostId, batch), resolve, reject });
      this.running ??= this.drain();
    });
  }

  async close(): Promise<void> {
    await this.running;
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      const runs = new Set<string>();
      let room = RECORDS_AT_ONCE;
      const taken = this.waiting.filter(({ batch }) => {
        if (room <= 0 || runs.has(batch.run)) return false;
        runs.add(batch.run);
        for (const { records = [] } of batch.ports) room -= records.length;
        return true;
      });
      this.waiting = this.waiting.filter((each) => !taken.includes(each));
      await this.settle(taken);
    }
    this.running = undefined;
  }

  private async settle(taken: Waiting[]): Promise<void> {
    try {
      await this.store(taken.map(({ batch }) => batch));
      for (const { resolve } of taken) resolve();
    } catch (error) {
      if (taken.length === 1) return taken[0]?.reject(error);
      // One host's batch must not keep the others' out.
      for (const each of taken) await this.settle([each]);
    }
  }

  private async store(given: Arrived[]): Promise<void> {
    await this.watching.catchUp();
    const batches = await this.withOwnPorts(given);
    const judged = await this.judge(batches);
    const stored = await inTransaction(this.database, async ({ db }) => {
      const records = [...(await storeWatch(db, batches))].flatMap(
        (batch) => judged.get(batch) ?? [],
      );
      await storeRecords(db, records);
      await storeUse(db, records);
      return records;
    });
    if (stored.length > 0) await this.onStored(stored);
  }

  /** A host speaks only for the interfaces that it has, or had. */
  private async withOwnPorts(batches: Arrived[]): Promise<Arrived[]> {
    const { watching } = this;
    const doubtful = batches.filter(({ hostId, ports }) =>
      ports.some(({ id }) => !watching.sentTo(hostId, id)),
    );
    const former = await loadEverWatched(
      this.database.client,
      doubtful.map(({ run }) => run),
    );
    return batches.map((batch) => ({
      ...batch,
      ports: batch.ports.filter(
        ({ id }) => watching.sentTo(batch.hostId, id) ?? former.has(batch.run + id),
      ),
    }));
  }

  private async judge(batches: readonly Arrived[]): Promise<Map<Arrived, Judged[]>> {
    const judged = new Map(batches.map((batch) => [batch, [] as Judged[]]));
    const talking = batches.flatMap((batch) =>
      batch.ports.flatMap((traffic) => (traffic.records?.length ? { batch, traffic } : [])),
    );
    if (talking.length === 0) return judged;
    const ports = await loadInterfaces(
      this.database.client,
      talking.map(({ traffic }) => traffic.id),
    );
    const judges = await this.judges.of([...ports.values()]);
    // After the reads, so that a version which still matches is that of what was read.
    await this.watching.catchUp();
    const pace = new Pace();
    for (const { batch, traffic } of talking) {
      const { id, version, wasMonitored, records = [] } = traffic;
      const port = ports.get(id);
      if (!port) continue;
      const judge = judges.get(filterKeyOf(port));
      const isCurrent =
        version !== undefined && version === this.watching.sentTo(batch.hostId, id)?.version;
      await pace.each(records, (record) => {
        const found = judgeRecord(record, port, judge, { wasMonitored, isCurrent });
        if (found) judged.get(batch)?.push(found);
      });
    }
    return judged;
  }
}

function onArrival(
  hostId: string,
  { sentAt, run, sequence, from, to, ports }: TrafficBatch,
): Arrived {
  const now = Date.now();
  const offset = Math.abs(now - sentAt) > CLOCK_SLACK_MS ? now - sentAt : 0;
  const corrected = (time: number): number => Math.max(0, Math.min(time + offset, now));
  return {
    hostId,
    run: `${hostId} ${run}`,
    sequence,
    from: corrected(from),
    to: corrected(to),
    ports: ports.map(({ records, missedSince, ...port }) => ({
      ...port,
      missedSince: missedSince === undefined ? undefined : corrected(missedSince),
      records: records?.map((each) => ({
        ...each,
        first: corrected(each.first),
        last: corrected(each.last),
      })),
    })),
  };
}

async function loadInterfaces(db: Db, ids: string[]): Promise<Map<string, End>> {
  const rows = await selectEnds(db).where('id', '=', anyOf(ids)).execute();
  return new Map(rows.map((row) => [row.id, row]));
}

import type { Logger } from 'pino';

import type { Db } from '@/lib/db/database';
import { anyOf, inBatches, kysely } from '@/lib/db/query';

import { coalesce } from '../coalesce';
import type { Recollection } from './chassis-memory';
import type { Southbound } from './southbound';

const RETRY_MS = 1000;

/** Keeps the memory of where ports ran in the database. Every server stores what it sees. */
export class ChassisStore {
  private readonly run = coalesce(() => this.attempt());
  private retry: NodeJS.Timeout | undefined;
  private isFailing = false;
  private isClosed = false;

  constructor(
    private readonly db: Db,
    private readonly southbound: Southbound,
    private readonly log: Logger,
  ) {}

  /** Call whenever the southbound database has changed. */
  wake(): void {
    const { memory, mustRecall } = this.southbound;
    if ((memory.hasUnsaved || mustRecall) && !this.isFailing && !this.isClosed) void this.run();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.retry);
    await this.run();
  }

  private async attempt(): Promise<void> {
    const { db, southbound } = this;
    try {
      if (southbound.memory.hasUnsaved) await southbound.memory.save((some) => save(db, some));
      if (southbound.mustRecall && !this.isClosed) await southbound.recall(() => load(db));
      this.isFailing = false;
    } catch (err) {
      if (!this.isFailing) this.log.warn({ err }, 'Cannot store which chassis holds each port');
      this.isFailing = true;
      clearTimeout(this.retry);
      if (!this.isClosed) this.retry = setTimeout(() => void this.run(), RETRY_MS);
    }
    this.wake();
  }
}

async function load(db: Db): Promise<Recollection> {
  // A chassis that reads as having left in sight has had its ports stored before.
  const chassis = await db.knownChassis.findMany();
  const ports = await db.lastBinding.findMany();
  return {
    chassis: new Map([
      ...ports.map((row) => [row.chassis, { hostname: row.chassis, leftInSight: false }] as const),
      ...chassis.map(
        ({ name, hostname, left_in_sight }) =>
          [name, { hostname, leftInSight: left_in_sight }] as const,
      ),
    ]),
    ports: new Map(ports.map(({ port, chassis }) => [port, chassis])),
  };
}

async function save(db: Db, { chassis, ports }: Recollection<undefined>): Promise<void> {
  // In one order on every server, so that two of them cannot deadlock.
  const names = [...ports.keys()].sort();
  const query = kysely(db);
  const bound = names.flatMap((port) => {
    const chassis = ports.get(port);
    return chassis === undefined ? [] : { port, chassis };
  });
  await inBatches(bound, async (batch) => {
    await query
      .insertInto('last_bindings')
      .values(batch)
      .onConflict((conflict) =>
        conflict.column('port').doUpdateSet((eb) => ({ chassis: eb.ref('excluded.chassis') })),
      )
      .execute();
  });
  if (bound.length < names.length) {
    const forgotten = names.filter((port) => ports.get(port) === undefined);
    await query.deleteFrom('last_bindings').where('port', '=', anyOf(forgotten)).execute();
  }
  for (const [name, known] of chassis) {
    const update = known && { hostname: known.hostname, left_in_sight: known.leftInSight };
    if (!update) await db.knownChassis.deleteMany({ where: { name } });
    else await db.knownChassis.upsert({ where: { name }, create: { name, ...update }, update });
  }
}

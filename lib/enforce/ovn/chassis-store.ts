import type { Logger } from 'pino';

import type { Db } from '@/lib/db/database';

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
  const bound = names.filter((port) => ports.get(port) !== undefined);
  if (bound.length > 0) {
    await db.sql`
      INSERT INTO last_bindings (port, chassis)
      SELECT * FROM unnest(${bound}::text[], ${bound.map((port) => ports.get(port))}::text[])
      ON CONFLICT (port) DO UPDATE SET chassis = excluded.chassis`;
  }
  if (bound.length < names.length) {
    const forgotten = names.filter((port) => ports.get(port) === undefined);
    await db.sql`DELETE FROM last_bindings WHERE port = ANY(${forgotten}::text[])`;
  }
  for (const [name, known] of chassis) {
    const update = known && { hostname: known.hostname, left_in_sight: known.leftInSight };
    if (!update) await db.knownChassis.deleteMany({ where: { name } });
    else await db.knownChassis.upsert({ where: { name }, create: { name, ...update }, update });
  }
}

import { randomUUID } from 'node:crypto';

import type pg from 'pg';

import type { Database } from '@/lib/db/database';
import { advisoryKey } from '@/lib/db/transaction';

/** One server's time as the reconciler. */
export interface Term {
  readonly epoch: number;
  readonly token: string;
}

interface LeadershipEvents {
  onElected(): void;
  onError(error: unknown): void;
}

const CAMPAIGN_INTERVAL_MS = 500;
export const RECONCILER_LOCK = advisoryKey('reconciler');

/** Picks the one server that writes to OVN, by an advisory lock. */
export class Leadership {
  term: Term | undefined;
  private session: pg.PoolClient | undefined;
  private timer: NodeJS.Timeout | undefined;
  private campaigning: Promise<void> = Promise.resolve();
  private isClosed = false;

  constructor(
    private readonly database: Database,
    private readonly events: LeadershipEvents,
  ) {}

  start(): Promise<void> {
    this.campaigning = this.campaign()
      .catch((error) => {
        this.resign();
        this.events.onError(error);
      })
      .finally(() => {
        if (this.isClosed) return;
        this.timer = setTimeout(() => void this.start(), CAMPAIGN_INTERVAL_MS);
      });
    return this.campaigning;
  }

  /** Ending the session frees the lock. */
  resign(): void {
    this.term = undefined;
    this.session?.release(true);
    this.session = undefined;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await this.campaigning;
    this.resign();
  }

  private async campaign(): Promise<void> {
    if (this.term) {
      // Only a query shows that the session, and so the lock, is still ours.
      await this.session?.query('SELECT 1');
    } else if (this.database.embedded || (await this.takeLock())) {
      this.term = await this.beginTerm();
      this.events.onElected();
    }
  }

  private async takeLock(): Promise<boolean> {
    this.session ??= await this.database.pool.connect();
    const { rows } = await this.session.query<{ taken: boolean }>(
      'SELECT pg_try_advisory_lock($1) AS taken',
      [RECONCILER_LOCK],
    );
    return rows[0]?.taken === true;
  }

  /** Locking the counter makes `first_generation` bound all that the term before can have seen. */
  private async beginTerm(): Promise<Term> {
    const token = randomUUID();
    const [row] = await this.database.client.$queryRaw<[{ number: number }]>`
      INSERT INTO epochs (number, token, first_generation)
      SELECT (SELECT coalesce(max(number), 0) + 1 FROM epochs), ${token}, generation
      FROM installation FOR UPDATE
      RETURNING number`;
    return { epoch: row.number, token };
  }
}

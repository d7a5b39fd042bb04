import type pg from 'pg';

import type { Database } from '@/lib/db/database';

import { beginTerm, RECONCILER_LOCK, type Term } from './history';

interface LeadershipEvents {
  onElected(): void;
  onError(error: unknown): void;
}

const CAMPAIGN_INTERVAL_MS = 500;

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
      this.term = await beginTerm(this.database.client);
      if (!this.term) throw new Error('Another term began at the same moment.');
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
}

import type pg from 'pg';

import type { Database } from '@/lib/db/database';

const CHECK_INTERVAL_MS = 1000;

/** Hears what other servers announce on PostgreSQL's channels. The embedded database has no others. */
export class DatabaseNews {
  private session: pg.PoolClient | undefined;
  private timer: NodeJS.Timeout | undefined;
  private checking: Promise<void> = Promise.resolve();
  private isClosed = false;

  constructor(
    private readonly database: Database,
    /** By channel. Each is also called, with no payload, whenever something may have been missed. */
    private readonly handlers: Readonly<Record<string, (payload?: string) => void>>,
    private readonly onError: (error: unknown) => void,
  ) {}

  start(): Promise<void> {
    if (this.database.embedded) return this.checking;
    this.checking = this.check()
      .catch((error) => {
        this.hangUp();
        this.onError(error);
      })
      .finally(() => {
        if (!this.isClosed) this.timer = setTimeout(() => void this.start(), CHECK_INTERVAL_MS);
      });
    return this.checking;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await this.checking;
    this.hangUp();
  }

  private async check(): Promise<void> {
    // Only a query shows that a quiet session is still there.
    if (this.session) return void (await this.session.query('SELECT 1'));
    this.session = await this.database.pool.connect();
    this.session.on('notification', ({ channel, payload }) => this.handlers[channel]?.(payload));
    for (const [channel, handler] of Object.entries(this.handlers)) {
      await this.session.query(`LISTEN ${channel}`);
      handler();
    }
  }

  private hangUp(): void {
    this.session?.release(true);
    this.session = undefined;
  }
}

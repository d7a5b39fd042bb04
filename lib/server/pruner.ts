import type { Logger } from 'pino';

import { pruneActivity } from '@/lib/activity/prune';
import { pruneEpochs } from '@/lib/backends/prune-epochs';
import type { Db } from '@/lib/db/database';
import { sweepExpired } from '@/lib/identity/failed-sign-ins';
import { ageTraffic } from '@/lib/traffic/retention';

const FIRST_AFTER_MS = 60_000;
const EVERY_MS = 60 * 60_000;

interface PrunerParts {
  db: Db;
  /** Of the term that last wrote to OVN, if that is known. */
  stampToken(): string | undefined;
  log: Logger;
  /** 0 keeps the activity log for ever. */
  activityDays: number;
}

/** Deletes what has outlived its use. Every server runs one; none waits for another's rows. */
export class Pruner {
  private timer = setTimeout(() => void this.run(), FIRST_AFTER_MS);
  private running: Promise<void> = Promise.resolve();
  private isClosed = false;

  constructor(private readonly parts: PrunerParts) {}

  run(): Promise<void> {
    clearTimeout(this.timer);
    this.running = this.prune()
      .catch((err) => this.parts.log.warn({ err }, 'Could not delete old records'))
      .finally(() => {
        if (!this.isClosed) this.timer = setTimeout(() => void this.run(), EVERY_MS);
      });
    return this.running;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await this.running;
  }

  private async prune(): Promise<void> {
    const { db, log, activityDays } = this.parts;
    await sweepExpired(db);
    const stampToken = this.parts.stampToken();
    if (stampToken) await pruneEpochs(db, stampToken);

    while (!this.isClosed && (await ageTraffic(db)));

    let entries = 0;
    while (activityDays > 0 && !this.isClosed) {
      const deleted = await pruneActivity(db, activityDays);
      if (deleted === 0) break;
      entries += deleted;
    }
    if (entries > 0) log.info({ entries, days: activityDays }, 'Deleted old activity entries');
  }
}

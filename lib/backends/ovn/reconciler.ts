import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';

import type { Logger } from 'pino';

import type { Database } from '@/lib/db/database';
import { OvsdbError } from '@/lib/ovsdb';

import { coalesce } from '../coalesce';
import type { OutboxFollower } from '../follower';
import { Leadership } from '../leadership';
import type { Neighbours } from './neighbours';
import type { NorthboundClient } from './northbound';
import type { NorthboundWriter } from './writer';

interface ReconcilerParts {
  database: Database;
  client: NorthboundClient;
  follower: OutboxFollower;
  writer: NorthboundWriter;
  neighbours: Neighbours;
  log: Logger;
  backlog(): Promise<void> | undefined;
  onProgress(): void;
}

const FIRST_RETRY_MS = 50;
const LAST_RETRY_MS = 5000;
const LAST_WRITE_MS = 3000;

/** Someone else's write can fail one transaction of ours. Several in a row are a real refusal. */
const FAILURES_BEFORE_REFUSAL = 3;

/** Brings OVN level with the database whenever either changes, on the server that leads. */
export class Reconciler {
  /** Why OVN keeps refusing our transaction, if it does. */
  refusal: string | undefined;
  private readonly leadership: Leadership;
  private readonly run = coalesce(() => this.attempt());
  private failures = 0;
  private retry: NodeJS.Timeout | undefined;
  private lastToken: string | undefined;
  private isClosed = false;

  constructor(private readonly parts: ReconcilerParts) {
    this.leadership = new Leadership(parts.database, {
      onElected: () => this.wake(),
      onError: (err) => parts.log.warn({ err }, 'Lost the database session that picks the leader'),
    });
  }

  get isLeader(): boolean {
    return this.leadership.term !== undefined;
  }

  start(): Promise<void> {
    return this.leadership.start();
  }

  wake(): void {
    void this.run();
  }

  /** What the database once vouched for must be checked again. Call when it has gone back. */
  startOver(): void {
    this.parts.writer.reset();
    this.wake();
  }

  /** Sends what was saved just before a stop, which would otherwise wait for the next start. */
  async flush(): Promise<void> {
    if (!this.isLeader || !this.parts.client.ready) return;
    await Promise.race([this.run(), delay(LAST_WRITE_MS, null, { ref: false })]);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.retry);
    await this.run();
    await this.leadership.close();
  }

  private async attempt(): Promise<void> {
    if (this.isClosed) return;
    clearTimeout(this.retry);
    try {
      await this.reconcile();
      this.failures = 0;
      this.refusal = undefined;
    } catch (error) {
      if (!this.isClosed) this.fail(error);
    }
    this.parts.onProgress();
  }

  private async reconcile(): Promise<void> {
    const { client, follower, writer, neighbours, log } = this.parts;
    // Taken before the read, so that a term missing from what we read has truly been overtaken.
    const { term } = this.leadership;
    await follower.catchUp();
    // Compiling a large group and planning its write each hold the event loop, so not in one turn.
    await nextTurn();
    await this.parts.backlog();
    if (client.ready) await neighbours.meet();
    // A server that does not lead must be able to tell its users, too, why nothing is sent.
    if (!term && client.ready) await writer.checkStamp();
    if (!term || term !== this.leadership.term) return;
    if (follower.newestToken !== term.token) {
      log.warn('Another server has taken over writing to OVN');
      this.leadership.resign();
      return this.wake();
    }
    if (this.lastToken !== term.token) writer.reset();
    this.lastToken = term.token;

    if (!client.ready) return;
    const hadDiverged = writer.hasDiverged;
    if (!(await writer.checkStamp())) {
      if (!writer.hasDiverged) return this.wake();
      if (!hadDiverged) log.error('OVN was written from a newer database; see --ovn-overwrite');
    } else if (follower.newestToken !== term.token) {
      // The term has ended meanwhile, perhaps with no other server to take over.
      this.wake();
    } else if (writer.hasWork(follower.generation) && !neighbours.areInTheWay) {
      await writer.write(term, follower.generation);
    }
  }

  private fail(error: unknown): void {
    this.failures++;
    this.parts.log.warn({ err: summarize(error) }, 'Could not bring OVN up to date');
    if (error instanceof OvsdbError && this.failures >= FAILURES_BEFORE_REFUSAL) {
      // The details can quote any project's rows, so they go to the log alone.
      this.refusal = `OVN refuses the change (${error.code}). The server log has the details.`;
    }
    const delay = Math.min(FIRST_RETRY_MS * 2 ** (this.failures - 1), LAST_RETRY_MS);
    this.retry = setTimeout(() => this.wake(), delay);
  }
}

/** An OVSDB error carries its operation, which can be a set of thousands. */
function summarize(error: unknown): unknown {
  return error instanceof OvsdbError ? { code: error.code, message: error.message } : error;
}

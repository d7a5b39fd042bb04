import { join, resolve } from 'node:path';
import type { MessagePort } from 'node:worker_threads';
import pg from 'pg';
import { lockDirectory } from '../directory-lock';
import { startDatabaseThread } from './database-thread';
import { borrowSocket, lendSession } from './lend-session';
import { fillReserve } from './reserve';
import { receiveVisitors } from './visitors';
import { WorkerSocket } from './worker-socket';

const MAINTENANCE_INTERVAL_MS = 5 * 60_000;
const DISK_CHECK_MS = 1000;

export type EmbeddedTrouble = 'disk_full' | 'database_stopped';

export interface EmbeddedPool {
  pool: pg.Pool;
  trouble(): EmbeddedTrouble | undefined;
  /** Gives a port for a thread to open the database by. Absent in such a thread. */
  lend?(): MessagePort;
  close(): Promise<void>;
}

export interface EmbeddedOptions {
  dataDir: string;
  onError(error: Error): void;
  maintenanceIntervalMs?: number;
}

/** PGlite behind a pool of one connection, which makes transactions take turns in its one session. */
export async function openEmbeddedPool({
  dataDir,
  onError,
  maintenanceIntervalMs = MAINTENANCE_INTERVAL_MS,
}: EmbeddedOptions): Promise<EmbeddedPool> {
  const lock = await lockDirectory(dataDir);
  const directory = join(resolve(dataDir), 'postgres');
  const thread = await startDatabaseThread(directory, onError).catch(async (error: unknown) => {
    await lock.release();
    throw error;
  });

  const pool = poolOver(thread.openSocket, Infinity);
  lock.answerWith(receiveVisitors(pool, dataDir));
  const stopMaintenance = repeat(() => maintain(pool).catch(onError), maintenanceIntervalMs);

  let isFull = false;
  async function checkDisk(): Promise<void> {
    const wasFull = isFull;
    isFull = !(await fillReserve(directory).catch(() => false));
    if (isFull && !wasFull)
      onError(new Error(`The disk of ${dataDir} is full, or cannot be written.`));
  }
  await checkDisk();
  const stopChecking = repeat(checkDisk, DISK_CHECK_MS);

  return {
    pool,
    trouble: () => (isFull ? 'disk_full' : thread.isRunning() ? undefined : 'database_stopped'),
    lend: () => lendSession(pool, thread),
    async close() {
      await Promise.all([stopMaintenance(), stopChecking()]);
      await pool.end();
      await thread.stop();
      await lock.release();
    },
  };
}

/** A thread's pool, which gives the session back whenever it is between transactions. */
export function openBorrowedPool(lender: MessagePort): EmbeddedPool {
  const pool = poolOver(() => borrowSocket(lender), 1);
  return { pool, trouble: () => undefined, close: () => pool.end().finally(() => lender.close()) };
}

function poolOver(openSocket: () => WorkerSocket, maxUses: number): pg.Pool {
  return new pg.Pool({
    max: 1,
    maxUses,
    pipeline: true,
    idleTimeoutMillis: 0,
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    stream: openSocket,
    // The session outlives its clients, and the last one may have left in mid-transaction.
    onConnect: async (client) => {
      await client.query('ROLLBACK');
      await client.query('DISCARD ALL');
    },
  });
}

/**
 * PGlite has no autovacuum and no checkpointer, so its files would grow without end. These
 * statements queue for the connection like any other, and so never land in someone's transaction.
 */
async function maintain(pool: pg.Pool): Promise<void> {
  await pool.query('VACUUM ANALYZE');
  await pool.query('CHECKPOINT');
}

/** Gives the way to stop, which waits for a run that has begun. */
function repeat(work: () => Promise<void>, intervalMs: number): () => Promise<void> {
  let running: Promise<void> | undefined;
  const timer = setInterval(() => {
    running ??= work().finally(() => (running = undefined));
  }, intervalMs).unref();

  return async () => {
    clearInterval(timer);
    await running;
  };
}

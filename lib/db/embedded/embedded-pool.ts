import { join, resolve } from 'node:path';
import pg from 'pg';
import { lockDirectory } from '../directory-lock';
import { startDatabaseThread } from './database-thread';
import { receiveVisitors } from './visitors';

const MAINTENANCE_INTERVAL_MS = 5 * 60_000;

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
}: EmbeddedOptions): Promise<{ pool: pg.Pool; close(): Promise<void> }> {
  const lock = await lockDirectory(dataDir);
  const thread = await startDatabaseThread(join(resolve(dataDir), 'postgres'), onError).catch(
    async (error: unknown) => {
      await lock.release();
      throw error;
    },
  );

  const pool = new pg.Pool({
    max: 1,
    pipeline: true,
    idleTimeoutMillis: 0,
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    stream: thread.openSocket,
    // The session outlives its clients, and the last one may have left in mid-transaction.
    onConnect: async (client) => {
      await client.query('ROLLBACK');
      await client.query('DISCARD ALL');
    },
  });
  lock.answerWith(receiveVisitors(pool, dataDir));
  const stopMaintenance = scheduleMaintenance(pool, maintenanceIntervalMs, onError);

  return {
    pool,
    async close() {
      await stopMaintenance();
      await pool.end();
      await thread.stop();
      await lock.release();
    },
  };
}

/**
 * PGlite has no autovacuum and no checkpointer, so its files would grow without end. These
 * statements queue for the connection like any other, and so never land in someone's transaction.
 */
function scheduleMaintenance(
  pool: pg.Pool,
  intervalMs: number,
  onError: (error: Error) => void,
): () => Promise<void> {
  let running: Promise<void> | undefined;
  async function maintain(): Promise<void> {
    await pool.query('VACUUM ANALYZE');
    await pool.query('CHECKPOINT');
  }
  const timer = setInterval(() => {
    running ??= maintain()
      .catch(onError)
      .finally(() => (running = undefined));
  }, intervalMs).unref();

  return async () => {
    clearInterval(timer);
    await running;
  };
}

import { createHash } from 'node:crypto';

import type { Database, Db } from './database';
import { sqlStateOf } from './sql-state';

export interface Transaction {
  db: Db;
  lock(key: string): Promise<void>;
  pin(key: string): Promise<void>;
}

const ATTEMPTS = 5;
/** Long enough for the largest import on a busy machine, and for those that queue behind it. */
const PATIENCE = { timeout: 600_000, maxWait: 3_600_000 };
const DEADLOCK_DETECTED = '40P01';

/** Runs `work` in a transaction, and again if PostgreSQL ends it to break a deadlock. */
export async function inTransaction<T>(
  database: Database,
  work: (transaction: Transaction) => Promise<T>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await database.client.$transaction(async (db) => {
        const result = await work({ db, ...advisoryLocks(database, db) });
        // After an error that `work` swallowed, COMMIT would roll back and report success. This fails.
        await db.$executeRaw`SELECT`;
        return result;
      }, PATIENCE);
    } catch (error) {
      if (attempt === ATTEMPTS || sqlStateOf(error) !== DEADLOCK_DETECTED) throw error;
    }
  }
}

/** Runs several reads against one unchanging state of the database. */
export function inSnapshot<T>(database: Database, work: (db: Db) => Promise<T>): Promise<T> {
  return database.client.$transaction(async (db) => {
    await db.$executeRaw`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY`;
    return work(db);
  }, PATIENCE);
}

export function advisoryKey(key: string): bigint {
  return createHash('sha256').update(`portcullis:${key}`).digest().readBigInt64BE();
}

function advisoryLocks({ embedded }: Database, db: Db): Omit<Transaction, 'db'> {
  const held = new Set<string>();
  // The embedded database runs one transaction at a time, so it has nobody to keep out.
  const isNeeded = (key: string): boolean => !embedded && !held.has(key);
  return {
    async lock(key) {
      if (!isNeeded(key)) return;
      await db.$executeRaw`SELECT pg_advisory_xact_lock(${advisoryKey(key)})`;
      held.add(key);
    },
    async pin(key) {
      if (!isNeeded(key)) return;
      await db.$executeRaw`SELECT pg_advisory_xact_lock_shared(${advisoryKey(key)})`;
    },
  };
}

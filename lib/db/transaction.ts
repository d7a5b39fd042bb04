import { createHash } from 'node:crypto';

import { BorrowedPrisma } from './borrow-prisma';
import type { Database, Db } from './database';
import { SharedConnection, type TransactionKind } from './shared-connection';
import { sqlOn } from './sql';

export interface Transaction {
  db: Db;
  lock(key: string): Promise<void>;
  pin(key: string): Promise<void>;
}

const ATTEMPTS = 5;
// Long enough for the largest import on a busy machine.
const LONGEST_MS = 600_000;

/** Runs `work` in a transaction, and again if PostgreSQL ends it to break a deadlock. */
export async function inTransaction<T>(
  database: Database,
  work: (transaction: Transaction) => Promise<T>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await transact(database, (db) => work({ db, ...advisoryLocks(database, db) }));
    } catch (error) {
      if (attempt === ATTEMPTS || !isDeadlock(error)) throw error;
    }
  }
}

/** Runs several reads against one unchanging state of the database. */
export function inSnapshot<T>(database: Database, work: (db: Db) => Promise<T>): Promise<T> {
  return transact(database, work, 'snapshot');
}

export function advisoryKey(key: string): bigint {
  return createHash('sha256').update(`portcullis:${key}`).digest().readBigInt64BE();
}

async function transact<T>(
  { client, pool }: Database,
  work: (db: Db) => Promise<T>,
  kind: TransactionKind = 'write',
): Promise<T> {
  const connection = new SharedConnection(await pool.connect(), kind);
  const prisma = new BorrowedPrisma(client, connection.query);
  const timer = setTimeout(() => void connection.rollBack(), LONGEST_MS);
  try {
    const db = Object.assign(prisma, { sql: sqlOn(connection.query) });
    const result = await work(db as unknown as Db);
    await connection.commit();
    return result;
  } finally {
    clearTimeout(timer);
    prisma.giveBack();
    await connection.rollBack();
  }
}

function advisoryLocks({ embedded }: Database, { sql }: Db): Omit<Transaction, 'db'> {
  const held = new Set<string>();
  // The embedded database runs one transaction at a time, so it has nobody to keep out.
  const isNeeded = (key: string): boolean => !embedded && !held.has(key);
  return {
    async lock(key) {
      if (!isNeeded(key)) return;
      await sql`SELECT pg_advisory_xact_lock(${advisoryKey(key)})`;
      held.add(key);
    },
    async pin(key) {
      if (!isNeeded(key)) return;
      await sql`SELECT pg_advisory_xact_lock_shared(${advisoryKey(key)})`;
    },
  };
}

/** Prisma reports SQLSTATE 40P01 in different wrappers for its own queries and for raw ones. */
function isDeadlock(error: unknown): boolean {
  const { code, message, cause } = error as { code?: string; message?: string; cause?: unknown };
  if (code === 'P2034' || code === '40P01' || /deadlock detected/.test(message ?? '')) return true;
  return typeof cause === 'object' && cause !== null && isDeadlock(cause);
}

import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type pg from 'pg';

import { packageRoot } from '@/lib/package-root';

export interface Migration {
  name: string;
  checksum: string;
  sql: string;
}

export interface HistoryRow {
  name: string;
  checksum: string;
  finished: boolean;
}

// Prisma's own lock and table, so that its `migrate` commands agree with this runner.
export const MIGRATE_LOCK = 72707369;
export const CREATE_HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

/** Applies the migrations that the database lacks, each in a transaction, and gives their names. */
export async function migrate(pool: pg.Pool, migrationsDir?: string): Promise<string[]> {
  const migrations = await readMigrations(migrationsDir);
  const client = await pool.connect();
  try {
    await client.query('SELECT pg_advisory_lock($1)', [MIGRATE_LOCK]);
    await client.query(CREATE_HISTORY);
    const pending = pendingMigrations(await readHistory(client), migrations);
    for (const migration of pending) {
      await client.query('BEGIN');
      await applyMigration(client, migration);
      await client.query('COMMIT');
    }
    return pending.map(({ name }) => name);
  } finally {
    // Discarding the connection frees the lock, a failed transaction and whatever a migration SET.
    client.release(true);
  }
}

export async function readHistory(client: pg.ClientBase): Promise<HistoryRow[]> {
  const { rows } = await client.query<HistoryRow>(`
    SELECT migration_name AS name, checksum, finished_at IS NOT NULL AS finished
    FROM _prisma_migrations WHERE rolled_back_at IS NULL ORDER BY migration_name`);
  return rows;
}

/** Those that the history lacks. Throws if it holds one that this version cannot build on. */
export function pendingMigrations(history: HistoryRow[], migrations: Migration[]): Migration[] {
  for (const row of history) checkHistory(row, migrations);
  return migrations.filter(({ name }) => !history.some((row) => row.name === name));
}

export async function readMigrations(
  directory = join(packageRoot(), 'prisma', 'migrations'),
): Promise<Migration[]> {
  const entries = await readdir(directory, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  return Promise.all(
    names.sort().map(async (name) => {
      const sql = await readFile(join(directory, name, 'migration.sql'), 'utf8');
      return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
    }),
  );
}

function checkHistory({ name, checksum, finished }: HistoryRow, migrations: Migration[]): void {
  const migration = migrations.find((candidate) => candidate.name === name);
  if (!migration) {
    throw new Error(
      `The database has the migration ${name}, which this version of Portcullis does not know. ` +
        'Run the newer version that made it, or restore a backup from before the upgrade.',
    );
  }
  if (migration.checksum !== checksum) {
    throw new Error(
      `The migration ${name} was edited after it was applied to this database. ` +
        'Restore the file, and put the change in a new migration.',
    );
  }
  if (!finished) {
    throw new Error(
      `Another tool left the migration ${name} unfinished. Settle it with "prisma migrate resolve".`,
    );
  }
}

/** Call it inside a transaction. */
export async function applyMigration(
  client: pg.ClientBase,
  { name, checksum, sql }: Migration,
): Promise<void> {
  try {
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, clock_timestamp(), 1)`,
      [randomUUID(), checksum, name],
    );
  } catch (cause) {
    throw new Error(`The migration ${name} failed: ${(cause as Error).message}`, { cause });
  }
}

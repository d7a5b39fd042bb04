import pg from 'pg';

import { restoreBackup, type RestoreOptions } from '@/lib/db/backup/restore';
import { saveBackup } from '@/lib/db/backup/save';
import { openPool } from '@/lib/db/pool';
import { type DatabaseLocation, ReadOnlyDatabase } from '@/lib/db/read-only';

const onError = () => {};

export const at = (databaseUrl: string): DatabaseLocation => ({ databaseUrl, dataDir: '' });

export function backUp({ databaseUrl, dataDir }: DatabaseLocation, file: string) {
  const database = new ReadOnlyDatabase({ databaseUrl, dataDir });
  return saveBackup(file, database.backup()).finally(() => database.close());
}

export const restore = (
  file: string,
  to: DatabaseLocation,
  replace = false,
  bringBack?: RestoreOptions['bringBack'],
) => restoreBackup(file, { ...to, onError }, { replace, bringBack });

export async function sql(databaseUrl: string, text: string) {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** All that a database holds, read in another way than a backup reads it. */
export async function contentsOf(location: DatabaseLocation) {
  const { pool, close } = await openPool({ ...location, onError });
  const client = await pool.connect();
  const column = async (text: string) =>
    (await client.query({ text, rowMode: 'array' })).rows.map(([value]) => value as string).sort();
  try {
    await client.query('SET TimeZone = UTC');
    const contents: Record<string, string[]> = {
      sequences: await column(`SELECT sequencename || ' ' || last_value FROM pg_sequences`),
      references: await column(
        `SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'`,
      ),
    };
    for (const table of await column(
      `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`,
    )) {
      const row =
        table === '_prisma_migrations' ? 'migration_name || checksum' : 'to_jsonb(t)::text';
      contents[table] = await column(`SELECT ${row} FROM ${table} t`);
    }
    return contents;
  } finally {
    client.release();
    await close();
  }
}

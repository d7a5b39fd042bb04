import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

import { openDatabase } from '@/lib/db/database';
import { inSnapshot } from '@/lib/db/transaction';

import { type Postgres, startPostgres } from '../support/postgres';

let postgres: Postgres;

beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

test('a closed database leaves no session behind', async () => {
  const directUrl = await postgres.createMigratedDatabase();
  const errors: Error[] = [];
  const onError = (error: Error) => void errors.push(error);
  const database = await openDatabase({ databaseUrl: directUrl, dataDir: '', onError });
  await inSnapshot(database, (db) => db.user.count());
  await database.close();

  const observer = new pg.Client(directUrl);
  await observer.connect();
  onTestFinished(() => observer.end());
  const others = `SELECT query FROM pg_stat_activity
    WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`;
  await expect.poll(async () => (await observer.query(others)).rows).toEqual([]);
  expect(errors).toEqual([]);
});

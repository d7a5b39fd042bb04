import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

import { openDatabase } from '@/lib/db/database';
import { inSnapshot } from '@/lib/db/transaction';

import { cableToDatabase } from '../support/cable';
import { type Postgres, startPostgres } from '../support/postgres';

let postgres: Postgres;

beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

// A snapshot does not wait for its COMMIT, so the database can be closed with one on its way.
async function closeBeforeCommitArrives() {
  const directUrl = await postgres.createDatabase();
  const { cable, url } = await cableToDatabase(directUrl);
  onTestFinished(cable.close);
  const errors: Error[] = [];
  const onError = (error: Error) => void errors.push(error);
  const database = await openDatabase({ databaseUrl: url, dataDir: '', onError });
  await inSnapshot(database, async ({ sql }) => {
    await sql`SELECT`;
    cable.silence();
  });
  const ended = new Promise((resolve) => database.pool.once('remove', resolve));
  await database.close();
  return { directUrl, cable, errors, ended };
}

test('a closed database leaves no session behind', async () => {
  const { directUrl, cable } = await closeBeforeCommitArrives();
  cable.mend();

  const observer = new pg.Client(directUrl);
  await observer.connect();
  onTestFinished(() => observer.end());
  const others = `SELECT query FROM pg_stat_activity
    WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`;
  await expect.poll(async () => (await observer.query(others)).rows).toEqual([]);
});

test('a session that is reset after the database was closed is not reported as lost', async () => {
  const { cable, errors, ended } = await closeBeforeCommitArrives();
  cable.reset();
  await ended;
  expect(errors).toEqual([]);
});

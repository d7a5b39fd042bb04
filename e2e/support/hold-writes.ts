import pg from 'pg';
import { onTestFinished } from 'vitest';

import type { Client } from './client';
import type { TestServer } from './server';

/** Stops a user's writes at their activity entry, when they have passed every check. */
export async function holdWrites({ runtime }: TestServer, { account }: Client) {
  const holder = new pg.Client(runtime.settings.databaseUrl);
  await holder.connect();
  onTestFinished(() => holder.end());
  await holder.query(`
    SELECT pg_advisory_lock(1);
    CREATE OR REPLACE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
    CREATE OR REPLACE TRIGGER hold BEFORE INSERT ON activity
      FOR EACH ROW WHEN (NEW.user_id = '${account.userId}') EXECUTE FUNCTION hold()`);
  const waiting = async () =>
    (await holder.query(`SELECT FROM pg_locks WHERE NOT granted AND locktype = 'advisory'`))
      .rowCount;
  return { waiting, release: () => holder.query('SELECT pg_advisory_unlock(1)') };
}

import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';

import { type Database, type Db, openDatabase } from '@/lib/db/database';
import { kysely } from '@/lib/db/query';
import { sqlStateOf } from '@/lib/db/sql-state';
import { inSnapshot, inTransaction } from '@/lib/db/transaction';

import { temporaryFolder } from '../support/cli';
import { type Postgres, startPostgres } from '../support/postgres';
import { addEmbeddedDatabase } from '../support/prepared';
import { DATABASES } from '../support/server';

describe.each(DATABASES)('a transaction (%s)', (kind) => {
  let postgres: Postgres | undefined;
  let folder: Awaited<ReturnType<typeof temporaryFolder>>;
  let database: Database;

  beforeAll(async () => {
    postgres = kind === 'postgresql' ? await startPostgres() : undefined;
    folder = await temporaryFolder();
    const databaseUrl = await postgres?.createMigratedDatabase();
    if (!databaseUrl) await addEmbeddedDatabase(folder.dir);
    database = await openDatabase({ databaseUrl, dataDir: folder.dir, onError: () => {} });
  });
  beforeEach(() => database.client.user.deleteMany());
  afterAll(async () => {
    await database?.close();
    await Promise.all([postgres?.stop(), folder.remove()]);
  });

  const add = (db: Db, name: string) =>
    kysely(db).insertInto('users').values({ id: name, name }).execute();
  const stored = async () => (await database.client.user.findMany()).map(({ name }) => name).sort();

  test('that is a snapshot writes nothing', async () => {
    const work = inSnapshot(database, (db) => add(db, 'one'));
    expect(await work.catch(sqlStateOf)).toBe('25006');
    expect(await stored()).toEqual([]);
  });

  test("holds Prisma's statements and Kysely's, and undoes both", async () => {
    const work = inTransaction(database, async ({ db }) => {
      await add(db, "o'ne");
      await db.user.create({ data: { id: 'two', name: 'two' } });
      expect(await db.user.count()).toBe(2);
      expect(await kysely(db).selectFrom('users').select('id').execute()).toHaveLength(2);
      throw new Error('refused');
    });
    await expect(work).rejects.toThrow('refused');
    expect(await stored()).toEqual([]);
  });

  test('keeps apart from those that start at the same moment', async () => {
    const names = Array.from({ length: 30 }, (_, index) => `user-${index + 10}`);
    const isKept = (_: string, index: number) => index % 3 > 0;
    await Promise.allSettled(
      names.map((name, index) =>
        inTransaction(database, async ({ db }) => {
          await add(db, name);
          if (!isKept(name, index)) throw new Error('refused');
        }),
      ),
    );
    expect(await stored()).toEqual(names.filter(isKept));
  });

  test('fails if an error was swallowed, since nothing would be committed', async () => {
    const work = inTransaction(database, async ({ db }) => {
      await add(db, 'one');
      await add(db, 'one').catch(() => {});
    });
    expect(await work.catch(sqlStateOf)).toBe('25P02');
    expect(await stored()).toEqual([]);
  });

  test.each([
    ['Kysely', (db: Db) => add(db, 'deadlock')],
    ['Prisma', (db: Db) => db.user.create({ data: { id: 'deadlock', name: 'deadlock' } })],
  ])("runs again after a deadlock's code from %s, whatever the words", async (_, strike) => {
    await database.pool.query(`
      CREATE OR REPLACE FUNCTION strike() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN RAISE 'Verklemmung entdeckt' USING ERRCODE = '40P01'; END $$;
      CREATE OR REPLACE TRIGGER strike BEFORE INSERT ON users
        FOR EACH ROW WHEN (NEW.id = 'deadlock') EXECUTE FUNCTION strike()`);
    let attempts = 0;
    await inTransaction(database, async ({ db }) => {
      await add(db, `attempt ${++attempts}`);
      if (attempts < 3) await strike(db);
    });
    expect(await stored()).toEqual(['attempt 3']);
  });

  test("does not run again for a user's text that speaks of a deadlock", async () => {
    let attempts = 0;
    const work = inTransaction(database, async () => {
      attempts++;
      throw new Error('There is no group "deadlock detected".');
    });
    await expect(work).rejects.toThrow('no group');
    expect(attempts).toBe(1);
  });

  test('takes no statement once it has ended', async () => {
    const { db: leaked } = await inTransaction(database, async (transaction) => transaction);
    await expect(add(leaked, 'a')).rejects.toThrow('committed');
    await expect(leaked.user.create({ data: { id: 'b', name: 'b' } })).rejects.toThrow('committed');
    expect(await stored()).toEqual([]);
  });
});

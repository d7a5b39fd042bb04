import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';

import { type Database, type Db, openDatabase } from '@/lib/db/database';
import { inSnapshot, inTransaction } from '@/lib/db/transaction';
import { together } from '@/lib/services/together';

import { temporaryFolder } from '../support/cli';
import { type Postgres, startPostgres } from '../support/postgres';
import { DATABASES } from '../support/server';

describe.each(DATABASES)('a transaction (%s)', (kind) => {
  let postgres: Postgres | undefined;
  let folder: Awaited<ReturnType<typeof temporaryFolder>>;
  let database: Database;

  beforeAll(async () => {
    postgres = kind === 'postgresql' ? await startPostgres() : undefined;
    folder = await temporaryFolder();
    const databaseUrl = await postgres?.createDatabase();
    database = await openDatabase({ databaseUrl, dataDir: folder.dir, onError: () => {} });
  });
  beforeEach(() => database.client.user.deleteMany());
  afterAll(async () => {
    await database?.close();
    await Promise.all([postgres?.stop(), folder.remove()]);
  });

  const add = (db: Db, name: string) =>
    db.sql`INSERT INTO users (id, name) VALUES (${name}, ${name})`;
  const stored = async () => (await database.client.user.findMany()).map(({ name }) => name).sort();

  test('is isolated as asked, and plans by their values only the large statements', async () => {
    const settings = async ({ sql }: Db, ids: string[] = []) => {
      const [row] = await sql`
        SELECT current_setting('transaction_isolation') || ', ' || current_setting('plan_cache_mode') AS text
        WHERE 'x' <> ALL(${ids}::text[])`;
      return row.text;
    };
    const write = () => inTransaction(database, ({ db }) => settings(db));
    expect(await inSnapshot(database, settings)).toBe('repeatable read, force_generic_plan');
    const after = (count: number) =>
      inTransaction(database, async ({ db }) => [
        await settings(db, Array(count).fill('id')),
        await settings(db),
      ]);
    expect(await after(100)).toEqual([
      'read committed, auto',
      'read committed, force_generic_plan',
    ]);
    expect(await after(1000)).toEqual(['read committed, auto', 'read committed, auto']);
    expect(await write()).toBe('read committed, force_generic_plan');
    expect(await settings(database.client)).toBe('read committed, auto');
  });

  test("holds Prisma's statements and our own, and undoes both", async () => {
    const work = inTransaction(database, async ({ db }) => {
      await add(db, "o'ne");
      await db.user.create({ data: { id: 'two', name: 'two' } });
      expect(await db.user.count()).toBe(2);
      expect(await db.sql`SELECT FROM users`).toHaveLength(2);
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
    await expect(work).rejects.toMatchObject({ code: '23505' });
    expect(await stored()).toEqual([]);
  });

  test('fails if a statement that nobody waited for does', async () => {
    const work = inTransaction(database, async ({ db }) => {
      await add(db, 'one');
      void add(db, 'one').catch(() => {});
    });
    await expect(work).rejects.toMatchObject({ code: '23505' });
    expect(await stored()).toEqual([]);
  });

  test('reports the cause, and not the statements that were sent behind it', async () => {
    const work = inTransaction(database, ({ db }) => {
      const steps = [add(db, 'one'), add(db, 'one'), db.sql`SELECT 'first used after a failure'`];
      return together(steps.reverse());
    });
    await expect(work).rejects.toMatchObject({ code: '23505' });
    await inTransaction(database, ({ db }) => db.sql`SELECT 'first used after a failure'`);
  });

  test('writes nothing if it could not begin', async () => {
    const client = await database.pool.connect();
    const query = (config) =>
      client.query(config.text.startsWith('BEGIN') ? 'SELECT 1 / 0' : config);
    const faulty = { query, connection: client.connection, release: () => client.release() };
    const pool = { connect: async () => faulty };
    const work = inTransaction({ ...database, pool }, ({ db }) => add(db, 'one'));
    await expect(work).rejects.toMatchObject({ code: '22012' });
    expect(await stored()).toEqual([]);
  });

  test('takes no statement once it has ended', async () => {
    const { db: leaked } = await inTransaction(database, async (transaction) => transaction);
    await expect(add(leaked, 'a')).rejects.toThrow('ended');
    await expect(leaked.user.create({ data: { id: 'b', name: 'b' } })).rejects.toThrow('ended');
    expect(await stored()).toEqual([]);
  });
});

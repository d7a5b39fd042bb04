import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';

import { OutboxFollower, type Step } from '@/lib/backends/follower';
import { type Database, openDatabase } from '@/lib/db/database';
import { inTransaction } from '@/lib/db/transaction';
import { queueKeys } from '@/lib/write/listeners/outbox';

import { type Postgres, startPostgres } from '../support/postgres';

describe("the outbox's follower", () => {
  let postgres: Postgres;
  let database: Database;
  let follower: OutboxFollower;
  let compiled: Step[];
  let applied: Step[];

  beforeAll(async () => {
    postgres = await startPostgres();
    const databaseUrl = await postgres.createMigratedDatabase();
    database = await openDatabase({ databaseUrl, dataDir: '', onError: () => {} });
  });
  beforeEach(async () => {
    [compiled, applied] = [[], []];
    follower = new OutboxFollower(database);
    await follower.catchUp();
    follower.feed(async (_, step) => {
      compiled.push(step);
      return () => applied.push(step);
    });
  });
  afterAll(async () => {
    await database?.close();
    await postgres?.stop();
  });

  const changeNetwork = async (id: string) => {
    return inTransaction(database, ({ db }) => queueKeys(db, [`network:${id}`]));
  };

  test('compiles a write once', async () => {
    const generation = await changeNetwork('one');
    await Promise.all([follower.catchUp(), follower.catchUp()]);
    await follower.catchUp();
    expect(applied).toEqual([{ generation, changed: ['network:one'], isSingle: true }]);
    expect(compiled).toEqual(applied);
  });

  test('takes several writes in one step', async () => {
    await changeNetwork('one');
    const generation = await changeNetwork('two');
    await follower.catchUp();
    const changed = ['network:one', 'network:two'];
    expect(applied).toEqual([{ generation, changed, isSingle: false }]);
  });
});

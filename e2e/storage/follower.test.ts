import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';

import { type Database, openDatabase } from '@/lib/db/database';
import { inTransaction } from '@/lib/db/transaction';
import { OutboxFollower, type Step } from '@/lib/enforce/follower';
import type { Change, Write } from '@/lib/services/context';
import { queueForCompiling } from '@/lib/services/listeners/outbox';

import { type Postgres, startPostgres } from '../support/postgres';

describe("the outbox's follower, told of its own server's write", () => {
  let postgres: Postgres;
  let database: Database;
  let follower: OutboxFollower;
  let compiled: Step[];
  let applied: Step[];

  beforeAll(async () => {
    postgres = await startPostgres();
    const databaseUrl = await postgres.createDatabase();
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
    const change = { kind: 'network', id, projectId: null, after: {} } as Change;
    return (await inTransaction(database, (write) => queueForCompiling(write as Write, [change])))!;
  };

  test('compiles it once', async () => {
    const own = await changeNetwork('own');
    follower.expectWrite(own);
    await follower.catchUp();
    expect(applied).toEqual([
      { generation: own.generation, changed: own.subjects, isSingle: true },
    ]);
    expect(compiled).toEqual(applied);
  });

  test("does not miss another server's write that came after it", async () => {
    const [own, other] = [await changeNetwork('own'), await changeNetwork('other')];
    follower.expectWrite(own);
    await follower.catchUp();
    const changed = [...own.subjects, ...other.subjects];
    expect(applied).toEqual([{ generation: other.generation, changed, isSingle: false }]);
  });

  test('believes the outbox where that says something else', async () => {
    const stored = await changeNetwork('stored');
    follower.expectWrite({ generation: stored.generation, subjects: ['network:lost'] });
    await follower.catchUp();
    expect(applied.map((step) => step.changed)).toEqual([stored.subjects]);
  });
});

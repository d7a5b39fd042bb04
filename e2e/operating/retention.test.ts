import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { EARLIER_TERMS_KEPT, pruneEpochs } from '@/lib/backends/prune-epochs';
import { Pruner } from '@/lib/server/pruner';

import { type Client, outcome, range } from '../support/client';
import { enrolHost } from '../support/hosts';
import { DATABASES, startTestServer, type TestServer } from '../support/server';

describe.each(DATABASES)('%s', (database) => {
  let server: TestServer;
  let admin: Client;

  beforeAll(async () => {
    server = await startTestServer({ database });
    admin = server.admin;
  });
  afterAll(() => server?.stop());

  const sql = (text: string) => server.runtime.db.$executeRawUnsafe(text);
  const newest = async () => (await admin.ok('GET', '/api/v1/activity')).entries[0];

  async function prune(activityDays: number) {
    const pruner = new Pruner({ ...server.runtime, activityDays, stampToken: () => undefined });
    await pruner.run();
    await pruner.close();
  }

  test('old entries go, in batches and with several servers at it, unless they are kept for ever', async () => {
    const { db } = server.runtime;
    await admin.create('port_group', { ports: [range(80)] });
    await sql(`INSERT INTO activity (id, user_id, user_name, project_ids, affected_ids, impact)
      SELECT 'filler-' || n, '', '', '{}', '{}', (SELECT impact FROM activity LIMIT 1)
      FROM generate_series(1, 350) AS n`);
    await sql(`UPDATE activity SET at = now() - interval '31 days'`);
    await admin.create('port_group');
    const kept = await newest();
    await sql(`UPDATE activity SET at = now() - interval '29 days' WHERE id = '${kept.id}'`);
    const all = await db.activity.count();

    await prune(0);
    expect(await db.activity.count()).toBe(all);
    await Promise.all([prune(30), prune(30), prune(30)]);
    expect(await db.activity.findMany()).toMatchObject([{ id: kept.id }]);
    expect(await db.activityChange.count()).toBe(kept.change_count);
  });

  test('a pruned entry cannot be opened or undone, and its undo stands alone', async () => {
    const group = await admin.create('port_group', { name: 'comes-back' });
    const { id } = await newest();
    await admin.ok('POST', `/api/v1/activity/${id}/undo`);
    expect(await newest()).toMatchObject({ undoes: id });

    // A server's clock can be wrong. Without its undo, the entry would read as still in force.
    await sql(`UPDATE activity SET at = now() - interval '31 days' WHERE undoes = '${id}'`);
    await prune(30);
    expect(await newest()).toMatchObject({ undoes: id });

    await sql(`UPDATE activity SET at = now() - CASE WHEN undoes IS NULL
      THEN interval '31 days' ELSE interval '1 day' END`);
    await prune(30);
    const undo = await newest();
    expect(undo).toMatchObject({ undoes: null, changes: [{ id: group.id }] });
    for (const [method, end] of [
      ['GET', ''],
      ['POST', '/undo'],
    ] as const) {
      const reply = await admin.call(method, `/api/v1/activity/${id}${end}`);
      expect(outcome(reply)).toBe('404 HTTPNotFound');
    }
    await admin.ok('POST', `/api/v1/activity/${undo.id}/undo`);
    expect(await admin.list('port_group', 'name=comes-back')).toHaveLength(1);
  });

  test('expired tokens and failed sign-ins go without anyone signing in', async () => {
    const { db } = server.runtime;
    const { account } = await admin.addAccount();
    await sql(`UPDATE tokens SET expires_at = now() - interval '1 second'
      WHERE user_id = '${account.userId}'`);
    await sql(`UPDATE failed_sign_ins SET expires_at = now() - interval '1 second'`);
    const counts = () => Promise.all([db.token.count(), db.failedSignIns.count()]);
    expect(await counts()).toEqual([2, expect.toSatisfy((rows) => rows > 0)]);
    await prune(0);
    expect(await counts()).toEqual([1, 0]);
  });

  test('terms are kept from well before the oldest that OVN or an agent remembers', async () => {
    const { db } = server.runtime;
    await sql('DELETE FROM epochs');
    await sql(`INSERT INTO epochs (number, token, first_generation)
      SELECT n, 'term-' || n, n * 10 FROM generate_series(1, 3000) AS n`);
    const oldestAfter = async (token: string) => {
      await pruneEpochs(db, token);
      return (await db.epoch.aggregate({ _min: { number: true } }))._min.number;
    };
    expect(await oldestAfter('from a newer database')).toBe(1);
    expect(await oldestAfter('term-1200')).toBe(1200 - EARLIER_TERMS_KEPT);

    const host = await enrolHost(admin, 'long-away');
    await db.agentReport.create({ data: { host_id: host.id, generation: 15_005 } });
    expect(await oldestAfter('term-3000')).toBe(1500 - EARLIER_TERMS_KEPT);
  });
});

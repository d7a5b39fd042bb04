import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { type Client, ingress, outcome, range } from '../support/client';
import { holdWrites } from '../support/hold-writes';
import { type Postgres, startPostgres } from '../support/postgres';
import { startTestServer, type TestServer } from '../support/server';

const HOUR_MS = 3_600_000;

let postgres: Postgres;

beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres?.stop());

describe.each([
  "timezone = 'Asia/Kolkata'",
  "timezone = 'America/Los_Angeles'",
  "datestyle = 'German'",
  "default_transaction_isolation = 'repeatable read'",
])('a PostgreSQL database with %s', (setting) => {
  let server: TestServer;
  let member: Client;

  beforeAll(async () => {
    const databaseUrl = await postgres.createDatabase();
    const client = new pg.Client(databaseUrl);
    await client.connect();
    await client.query(`ALTER DATABASE ${client.database} SET ${setting}`);
    await client.end();
    server = await startTestServer({ databaseUrl });
    member = await server.admin.addAccount();
  });
  afterAll(() => server?.stop());

  const expectNow = (time: string) =>
    expect(Math.abs(Date.parse(time) - Date.now())).toBeLessThan(HOUR_MS / 4);
  const addRule = async (end: number) => {
    const { id } = await member.create('security_group');
    return member.addRule(id, { ...range(22), expires_at: new Date(end).toISOString() });
  };

  test("a token's term starts when it is issued", async () => {
    const subject = { 'x-subject-token': member.token };
    const { body } = await member.call('GET', '/v3/auth/tokens', undefined, subject);
    expectNow(body.token.issued_at);
  });

  test('objects are dated alike, shown singly or in a list', async () => {
    const port = await member.create('port', { network_id: (await member.createNetwork()).id });
    const portGroup = await member.create('port_group');
    for (const { created_at } of [port, portGroup]) expectNow(created_at);
    expect(await member.list('port')).toEqual([port]);
    expect(await member.list('port_group')).toEqual([portGroup]);
  });

  test('a rule goes at its time, neither sooner nor later', async () => {
    const [lasting, brief] = [
      await addRule(Date.now() + HOUR_MS),
      await addRule(Date.now() + 2000),
    ];
    const left = async () =>
      (await member.list('security_group_rule', `id=${lasting.id}&id=${brief.id}`)).map(
        ({ id }) => id,
      );
    await expect.poll(left, { timeout: 10_000 }).toEqual([lasting.id]);
  });

  test('the latest expiry that is accepted can be listed', async () => {
    const rule = await addRule(Date.parse('9999-12-31T23:59:59Z'));
    expect(await member.list('security_group_rule', `id=${rule.id}`)).toEqual([rule]);
  });

  test('a write that waited for its turn sees the one before it', async () => {
    const { id } = await member.create('security_group');
    const { waiting, release } = await holdWrites(server, member);
    const replies = [1, 2].map(() => member.tryCreate('security_group_rule', ingress(id)));
    await expect.poll(waiting).toBe(2);
    await release();
    const outcomes = (await Promise.all(replies)).map(outcome);
    expect(outcomes.sort()).toEqual(['201', '409 SecurityGroupRuleExists']);
  });
});

import pg from 'pg';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';

import { type Cable, cableToDatabase } from '../support/cable';
import { Client, outcome } from '../support/client';
import { type Postgres, startPostgres } from '../support/postgres';
import { startTestServer, type TestServer } from '../support/server';

let postgres: Postgres;
let directUrl: string;
let cable: Cable;
let direct: TestServer;
let cabled: TestServer;

beforeAll(async () => {
  postgres = await startPostgres();
  directUrl = await postgres.createMigratedDatabase();
  const through = await cableToDatabase(directUrl);
  cable = through.cable;
  direct = await startTestServer({ databaseUrl: directUrl, logLevel: 'silent' });
  cabled = await startTestServer({ databaseUrl: through.url, logLevel: 'silent' });
});

afterAll(async () => {
  await Promise.all([direct.stop(), cabled.stop()]);
  await cable.close();
  await postgres.stop();
});

/** Starts a write, and keeps it waiting inside its transaction. */
async function beginStuckWrite({ admin }: TestServer, name: string) {
  const holder = new pg.Client(directUrl);
  holder.on('error', () => {});
  await holder.connect();
  onTestFinished(() => holder.end());
  await holder.query('BEGIN; LOCK TABLE outbox IN EXCLUSIVE MODE');
  const reply = admin.tryCreate('port_group', { name });
  const waiting = `SELECT FROM pg_locks WHERE NOT granted AND relation = 'outbox'::regclass`;
  await expect.poll(async () => (await holder.query(waiting)).rowCount).toBeGreaterThan(0);
  return { reply, release: () => holder.end() };
}

it.each([
  ['crashes', () => direct, () => postgres.crash(), () => postgres.recover()],
  ['resets its connections', () => cabled, () => cable.reset(), () => cable.mend()],
  ['goes silent', () => cabled, () => cable.silence(), () => cable.mend()],
])('answers 503 when PostgreSQL %s, and recovers by itself', async (name, serverOf, cut, mend) => {
  const server = serverOf();
  const { admin } = server;
  const stuck = await beginStuckWrite(server, name);
  await cut();

  // More calls than the pool has connections.
  const reads = Array.from({ length: 15 }, () => admin.call('GET', '/api/v1/status'));
  for (const reply of await Promise.all([stuck.reply, ...reads])) {
    expect(outcome(reply)).toBe('503 ServiceUnavailable');
    expect(reply.body.NeutronError.message).toMatch(/^The database cannot be reached/);
  }
  await expect(Client.signIn(server.url, 'admin', 'admin')).rejects.toThrow(/503.*database/);
  expect((await admin.call('GET', '/healthz')).status).toBe(200);

  await stuck.release();
  await mend();
  await expect.poll(() => admin.list('port_group', `name=${name}`)).toEqual([]);
  expect(outcome(await admin.tryCreate('port_group', { name }))).toBe('201');
});

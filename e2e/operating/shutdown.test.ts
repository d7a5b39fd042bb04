import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

import { type Lab, startLab } from '@/lib/lab';
import { listen } from '@/lib/server/http';

import { connectAgent } from '../hosts/scripted-agent';
import { startCli } from '../support/cli';
import { Client, range } from '../support/client';
import { agentOf, enrolHost } from '../support/hosts';
import { type Postgres, startPostgres } from '../support/postgres';
import { ovnOf, startTestServer } from '../support/server';
import { aclsOf, reaches } from '../support/world';
import { readiness, scrape } from './scrape';

let lab: Lab;
let postgres: Postgres;

beforeAll(async () => {
  [lab, postgres] = await Promise.all([startLab(), startPostgres()]);
});
afterAll(() => Promise.all([lab?.stop(), postgres?.stop()]));

test('on SIGTERM it turns unready, finishes a write, sends it to OVN, and hands over', async () => {
  const databaseUrl = await postgres.createMigratedDatabase();
  const flags = ['--ovn-nb', lab.northbound, '--shutdown-delay', '3'];
  const server = await startCli(['serve', ...flags], { DATABASE_URL: databaseUrl });
  onTestFinished(async () => void (await server.stop('SIGKILL')));
  const admin = await Client.signIn(server.url, 'admin', 'admin');
  const group = await admin.create('security_group');
  await reaches('applied', admin, 'security_group', group.id);
  // It cannot reach OVN, so whatever is there afterwards was sent by the first.
  const ovn = { ...ovnOf(lab), northbound: `unix:${lab.dir}/absent.sock` };
  const heir = await startTestServer({ databaseUrl, ovn });
  onTestFinished(() => heir.stop());

  const events = await fetch(`${server.url}/api/v1/events`, {
    headers: { 'x-auth-token': admin.token! },
  });
  const eventsEnded = events.text().catch(() => 'cut');
  const agent = await connectAgent(server.url, (await enrolHost(admin, 'host')).token);
  await agent.confirm();
  expect(await agentOf(heir.admin, 'host')).toMatchObject({ state: 'live' });

  const blocker = new pg.Client(databaseUrl);
  await blocker.connect();
  onTestFinished(() => blocker.end());
  await blocker.query('BEGIN; LOCK TABLE activity');
  const writing = admin.addRule(group.id, range(443));
  const waiting = "SELECT FROM pg_locks WHERE relation = 'activity'::regclass AND NOT granted";
  await expect.poll(async () => (await blocker.query(waiting)).rowCount).toBe(1);

  expect(await readiness(server.url)).toBe('200 ready');
  const exited = server.stop();
  await expect.poll(() => readiness(server.url)).toBe('503 stopping');
  await expect.poll(() => readiness(server.url).catch(() => 'closed')).toBe('closed');
  expect((await scrape(heir.url)).portcullis_leader).toBe(0);

  await blocker.query('COMMIT');
  const rule = await writing;
  const { code, output } = await exited;
  expect(code).toBe(0);
  expect(output).not.toMatch(/"level":"(warn|error)"/);
  await eventsEnded;
  expect(await aclsOf(lab, rule.id)).toHaveLength(1);
  expect(await agentOf(heir.admin, 'host')).not.toMatchObject({ state: 'live' });
  await expect.poll(() => scrape(heir.url)).toMatchObject({ portcullis_leader: 1 });
});

test('it is not ready while it starts, nor once a newer version has migrated its database', async () => {
  const starting = await listen({ host: '127.0.0.1', port: 0 });
  expect(await readiness(starting.url)).toBe('503 starting');
  await starting.close();

  const server = await startTestServer({ databaseUrl: await postgres.createMigratedDatabase() });
  onTestFinished(() => server.stop());
  expect(await readiness(server.url)).toBe('200 ready');
  await server.runtime.db.$executeRaw`
    INSERT INTO _prisma_migrations (id, checksum, migration_name) VALUES ('', '', '9999_newer')`;
  expect(await readiness(server.url)).toBe('503 database_upgraded');
});

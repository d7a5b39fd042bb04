import pg from 'pg';
import {
  afterAll,
  afterEach,
  beforeAll,
  beforeEach,
  expect,
  onTestFinished,
  test,
  vi,
} from 'vitest';

import { closeTerm } from '@/lib/backends/history';
import { DesiredState } from '@/lib/backends/ovn/desired';
import { Differences } from '@/lib/backends/ovn/differences';
import { NORTHBOUND_TABLES } from '@/lib/backends/ovn/northbound';
import { Numbering } from '@/lib/backends/ovn/numbering';
import { NorthboundWriter } from '@/lib/backends/ovn/writer';
import { type Lab, startLab } from '@/lib/lab';
import { OvsdbClient } from '@/lib/ovsdb';

import { layCable } from '../support/cable';
import { range } from '../support/client';
import { type Postgres, startPostgres } from '../support/postgres';
import { ovnOf, startTestServer, type TestServer } from '../support/server';
import { aclsOf, reaches } from '../support/world';

let postgres: Postgres;
let lab: Lab;
let databaseUrl: string;
const running = new Set<TestServer>();

async function start(url = databaseUrl, overwrite = false, northbound = lab.northbound) {
  const server = await startTestServer({
    databaseUrl: url,
    ovn: { ...ovnOf(lab), northbound, overwrite, share: true },
    logLevel: 'silent',
  });
  running.add(server);
  return server;
}

async function stop(server: TestServer) {
  running.delete(server);
  await server.stop();
}

async function addAppliedRule({ admin }: TestServer, groupId: string, port: number) {
  const rule = await admin.addRule(groupId, range(port));
  await reaches('applied', admin, 'security_group', groupId);
  return rule.id;
}

async function sql(text: string) {
  const client = new pg.Client(Object.assign(new URL(databaseUrl), { pathname: '/postgres' }).href);
  await client.connect();
  await client.query(text).finally(() => client.end());
}

const nameOf = (url: string) => new URL(url).pathname.slice(1);
const globalRow = () => lab.nbctl('get', 'NB_Global', '.', 'nb_cfg', 'external_ids');
const stampedEpoch = async () => Number(/epoch"="(\d+)\//.exec(await globalRow())![1]);

beforeAll(async () => {
  [postgres, lab] = await Promise.all([startPostgres(), startLab()]);
});

beforeEach(async () => {
  await lab.wipeNorthbound();
  databaseUrl = await postgres.createMigratedDatabase();
});

afterEach(() => Promise.all([...running].map(stop)));

afterAll(() => Promise.all([postgres?.stop(), lab?.stop()]));

test('a restart with nothing to change writes nothing', async () => {
  const first = await start();
  const { id } = await first.admin.create('security_group');
  await addAppliedRule(first, id, 80);
  await stop(first);
  const before = await globalRow();

  const second = await start();
  await reaches('applied', second.admin, 'security_group', id);
  await stop(second);
  expect(await globalRow()).toBe(before);
});

test('one of two servers writes, both tell the status, and the other takes over', async () => {
  const [leader, follower] = [await start(), await start()];
  const { id } = await follower.admin.create('security_group');
  expect(await aclsOf(lab, await addAppliedRule(follower, id, 80))).toHaveLength(1);
  const first = await stampedEpoch();

  await stop(leader);
  expect(await aclsOf(lab, await addAppliedRule(follower, id, 81))).toHaveLength(1);
  expect(await stampedEpoch()).toBe(first + 1);
});

test('a server that does not lead waits for a change that was taken back to leave OVN', async () => {
  const leader = await start();
  const cable = await layCable(() => lab.northbound.replace('unix:', ''));
  onTestFinished(cable.close);
  const follower = await start(databaseUrl, false, `tcp:127.0.0.1:${cable.port}`);
  const { id } = await leader.admin.create('security_group');
  const bystander = await leader.admin.create('security_group');
  await reaches('applied', follower.admin, 'security_group', bystander.id);

  // Its copy of the rows stays as it was, which is how they should be in the end.
  cable.silence();
  const rule = await addAppliedRule(leader, id, 80);
  await stop(leader);
  await follower.admin.delete('security_group_rule', rule);
  expect(await aclsOf(lab, rule)).toHaveLength(1);
  expect((await follower.admin.status('security_group', id)).state).toBe('pending');
  expect((await follower.admin.status('security_group', bystander.id)).state).toBe('applied');

  cable.mend();
  await reaches('applied', follower.admin, 'security_group', id);
  expect(await aclsOf(lab, rule)).toEqual([]);
});

test('a server carries on after PostgreSQL drops its connections', async () => {
  const server = await start();
  const { id } = await server.admin.create('security_group');
  await addAppliedRule(server, id, 80);
  await sql(
    `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '${nameOf(databaseUrl)}'`,
  );
  await expect
    .poll(async () => (await server.admin.call('GET', '/v2.0/networks')).status)
    .toBe(200);
  expect(await aclsOf(lab, await addAppliedRule(server, id, 81))).toHaveLength(1);
});

test('a write goes out although the term ends while the stamp is being checked', async () => {
  const { admin, runtime } = await start();
  const { id } = await admin.create('security_group');
  await addAppliedRule({ admin }, id, 80);

  const { checkStamp } = NorthboundWriter.prototype;
  const { generation } = await runtime.db.installation.findFirstOrThrow();
  const spy = vi.spyOn(NorthboundWriter.prototype, 'checkStamp');
  onTestFinished(() => spy.mockRestore());
  spy.mockImplementation(async function () {
    if (this.hasWork(Number(generation))) {
      spy.mockRestore();
      const { token } = await runtime.db.epoch.findFirstOrThrow({ orderBy: { number: 'desc' } });
      await closeTerm(runtime.db, token);
      await admin.status('security_group', id);
    }
    return checkStamp.call(this);
  });
  expect(await aclsOf(lab, await addAppliedRule({ admin }, id, 81))).toHaveLength(1);
});

test('a transaction planned before another server wrote is refused by OVN', async () => {
  const server = await start();
  const { admin, runtime } = server;
  const { id } = await admin.create('security_group');
  await addAppliedRule(server, id, 80);

  // A deposed writer that wants no rules at all, and whose transaction is held up on the way.
  const client = new OvsdbClient({
    remote: lab.northbound,
    database: 'OVN_Northbound',
    tables: NORTHBOUND_TABLES,
  });
  client.start();
  await expect.poll(() => client.ready).toBe(true);
  const desired = new DesiredState((await runtime.db.installation.findFirstOrThrow()).id);
  const differences = new Differences(client, desired);
  differences.liveReloaded();
  const send = client.transact.bind(client);
  let laterRule = '';
  client.transact = async (operations) => {
    laterRule = await addAppliedRule(server, id, 81);
    return send(operations);
  };
  const { installationId } = desired;
  const numbering = new Numbering({ client, installationId, differences, reported: () => [] });
  const idle = { cuts: { plan() {}, note: () => ({}) }, formerMembers: { noteFor: () => ({}) } };
  const parts = { client, db: runtime.db, desired, differences, numbering, ...idle };
  const late = new NorthboundWriter(parts, false).write({ epoch: 0, token: 'deposed' }, 1);

  await expect(late).rejects.toMatchObject({ code: 'wait-failed', index: 1 });
  client.close();
  expect(await aclsOf(lab, laterRule)).toHaveLength(1);
});

test('a database restored from a backup writes nothing until the operator says so', async () => {
  const original = await start();
  const { id } = await original.admin.create('security_group');
  await addAppliedRule(original, id, 80);
  await stop(original);
  const backupUrl = `${databaseUrl}_backup`;
  await sql(`CREATE DATABASE "${nameOf(backupUrl)}" TEMPLATE "${nameOf(databaseUrl)}"`);

  const later = await start();
  const newerRule = await addAppliedRule(later, id, 81);
  await stop(later);
  const before = await globalRow();

  // Its counters overtake the ones in OVN, over a restart too, and it must still hold back.
  for (const ports of [[90, 91, 92], [93]]) {
    const [leader, follower] = [await start(backupUrl), await start(backupUrl)];
    for (const port of ports) await leader.admin.addRule(id, range(port));
    for (const { admin } of [leader, follower]) {
      await reaches('failed', admin, 'security_group', id);
      expect((await admin.status('security_group', id)).reason).toMatch(/--ovn-overwrite/);
    }
    await stop(follower);
    await stop(leader);
  }
  expect(await globalRow()).toBe(before);

  const imposed = await start(backupUrl, true);
  await reaches('applied', imposed.admin, 'security_group', id);
  expect(await aclsOf(lab, newerRule)).toEqual([]);
});

test("an installation that shares OVN leaves the other's rows alone", async () => {
  const first = await start();
  const rule = await addAppliedRule(first, (await first.admin.create('security_group')).id, 80);
  await stop(first);

  const second = await start(await postgres.createMigratedDatabase());
  await addAppliedRule(second, (await second.admin.create('security_group')).id, 81);
  expect(await aclsOf(lab, rule)).toHaveLength(1);
});

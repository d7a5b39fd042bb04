import { rm } from 'node:fs/promises';
import path from 'node:path';

import { beforeAll, expect, test } from 'vitest';

import { startLab } from '@/lib/lab';

import { Client, ingress, outcome, range } from '../support/client';
import { BRIDGE, enrolHost, eventually, startAgent } from '../support/hosts';
import { plugIn, portsReached } from '../support/packets';
import { ovnOf, startTestServer, type TestServer } from '../support/server';
import { makeSmallDisk, type SmallDisk } from '../support/small-disk';
import { addHost, reaches } from '../support/world';

let disk: SmallDisk;
let server: TestServer;
let member: Client;
let groupId: string;
/** The ports that answer on OVN, and behind an agent. */
let reached: () => Promise<number[][]>;

async function health() {
  const { status, body } = await server.anonymous.call('GET', '/healthz');
  return `${status} ${body.status}`;
}
const becomes = (wanted: string) => eventually(async () => expect(await health()).toBe(wanted));
const opens = (...ports: number[]) =>
  eventually(async () => expect(await reached()).toEqual([ports, ports]));
const tryRule = (port: number) =>
  member.tryCreate('security_group_rule', ingress(groupId, range(port)));

/** Ends the 16 MiB file of the database's log, so that the next write begins another. */
async function needNewLogFile() {
  await server.runtime.db.$executeRaw`UPDATE installation SET generation = generation`;
  await server.runtime.db.$executeRaw`SELECT pg_switch_wal()`;
}

/** Past the API, which takes only times that are still to come. */
async function expire(ruleId: string) {
  await server.runtime.db.rule.update({ where: { id: ruleId }, data: { expires_at: new Date() } });
  (server.runtime.enforcement as unknown as { wake(): void }).wake();
}

beforeAll(async () => {
  const lab = await startLab();
  disk = await makeSmallDisk(160);
  server = await startTestServer({
    database: 'embedded',
    dataDir: disk.dir,
    ovn: ovnOf(lab),
    logLevel: 'fatal',
  });
  member = await server.admin.addAccount();
  groupId = (await member.create('security_group')).id;
  await member.addRule(groupId, range(80));
  const [onOvn, onHost] = [
    await member.createNetwork('10.0.0.0/24'),
    await member.createNetwork('10.1.0.0/24'),
  ];
  await lab.addBridge(BRIDGE);
  const host = await enrolHost(server.admin, 'compute-1', { [BRIDGE]: onHost.id });
  const agent = await startAgent(lab, server.url, host.token);

  const security_groups = [groupId];
  const addPlaced = async () => {
    const port = await server.admin.create('port', {
      network_id: onHost.id,
      'binding:host_id': host.name,
      security_groups,
    });
    return plugIn(lab, port, BRIDGE);
  };
  const addOnOvn = async () => (await addHost(lab, member, onOvn.id, { security_groups })).guest;
  const pairs = [
    [await addOnOvn(), await addOnOvn()],
    [await addPlaced(), await addPlaced()],
  ] as const;
  reached = () =>
    Promise.all(pairs.map(([from, to]) => portsReached(from, to.addresses[0]!, [22, 80, 443])));
  return async () => {
    await agent.stop();
    await server.stop();
    await Promise.all([lab.stop(), disk.remove()]);
  };
});

test('with the disk full, /healthz tells, changes are refused, and a rule still expires', async () => {
  const rule = await member.addRule(groupId, range(22));
  await opens(22, 80);
  await disk.fill();
  await becomes('503 disk_full');
  const refused = await tryRule(443);
  expect(outcome(refused)).toBe('503 ServiceUnavailable');
  expect(JSON.stringify(refused.body)).toContain('disk is full');
  const operator = await Client.signIn(server.url, 'admin', 'admin');
  expect(await operator.show('security_group', groupId)).toMatchObject({ id: groupId });

  await needNewLogFile();
  await expire(rule.id);
  await opens(80);
  await reaches('enforced', member, 'security_group', groupId);
  expect(await health()).toBe('503 disk_full');

  await disk.free();
  await becomes('200 ok');
  expect((await tryRule(443)).status).toBe(201);
  await opens(80, 443);
});

test('a database that the full disk has stopped comes back by itself, with all that it had', async () => {
  const rule = await member.addRule(groupId, range(22));
  await opens(22, 80, 443);
  await rm(path.join(disk.dir, 'postgres.reserve'));
  await disk.fill();
  // It first uses up the log's spare files.
  const crash = async () => {
    for (let files = 0; files < 10; files++) await needNewLogFile();
  };
  await expect(crash()).rejects.toThrow('embedded database stopped');
  await becomes('503 disk_full');

  await disk.free();
  await becomes('200 ok');
  await expire(rule.id);
  await opens(80, 443);
  await reaches('enforced', member, 'security_group', groupId);
});

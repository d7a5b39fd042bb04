// One guest is on OVN and one behind an agent. The backup opens 22 and 80; since then 22 was closed
// and 443 opened. The tests run in order, as an operator would meet these cases.
import { join } from 'node:path';

import { afterAll, beforeAll, expect, test } from 'vitest';

import { examine } from '@/lib/doctor/examine';
import { type Lab, startLab } from '@/lib/lab';
import type { OvnSettings } from '@/lib/model/settings';

import { range } from '../support/client';
import { agentOf, BRIDGE, enrolHost, eventually, startAgent } from '../support/hosts';
import { plugIn, portsReached } from '../support/packets';
import { type Postgres, startPostgres } from '../support/postgres';
import { ovnOf, startTestServer, type TestServer } from '../support/server';
import { aclsOf, reaches } from '../support/world';
import { at, backUp, restore } from './support';

const [OLDER, NEWER] = [
  [22, 80],
  [80, 443],
];

let postgres: Postgres;
let lab: Lab;
let server: TestServer | undefined;
let agent: Awaited<ReturnType<typeof startAgent>> | undefined;
let stateDir: string | undefined;
let url: string;
let token: string;
let groupId: string;
const probes: (() => Promise<number[]>)[] = [];

const file = (name: string) => join(lab.dir, name);
const open = () => Promise.all(probes.map((probe) => probe()));
const northbound = async () =>
  (await lab.nbctl('get', 'NB_Global', '.', 'nb_cfg', 'external_ids')) +
  (await lab.nbctl('list', 'ACL'));

async function stop() {
  await agent?.stop();
  await server?.stop();
  agent = server = undefined;
}

async function serve(databaseUrl: string, ovn: Partial<OvnSettings> | null = {}) {
  await stop();
  const settings = ovn ? { ...ovnOf(lab), share: false, ...ovn } : undefined;
  server = await startTestServer({ databaseUrl, ovn: settings, logLevel: 'silent' });
  return server.admin;
}

async function connect(hostToken = token, reEnrol = false) {
  await agent?.stop();
  agent = await startAgent(lab, server!.url, hostToken, { reEnrol, ...(stateDir && { stateDir }) });
  stateDir = agent.stateDir;
}

const agentSays = (words: string) => eventually(() => expect(agent!.said.join()).toContain(words));

async function faults() {
  const checks = await examine(server!.runtime.settings, 20_000);
  return checks.filter(({ state }) => state === 'fault');
}

beforeAll(async () => {
  [postgres, lab] = await Promise.all([startPostgres({ durable: true }), startLab()]);
  await lab.addBridge(BRIDGE);
  url = await postgres.createMigratedDatabase();
  const admin = await serve(url);
  const [onOvn, onHost] = [
    await admin.createNetwork('10.0.0.0/24'),
    await admin.createNetwork('10.0.1.0/24'),
  ];
  ({ token } = await enrolHost(admin, 'compute-1', { [BRIDGE]: onHost.id }));
  await connect();
  groupId = (await admin.create('security_group')).id;
  const ssh = await admin.addRule(groupId, range(22));
  await admin.addRule(groupId, range(80));
  for (const [network, bridge] of [[onOvn], [onHost, BRIDGE]]) {
    const place = { network_id: network.id, ...(bridge && { 'binding:host_id': 'compute-1' }) };
    const target = await admin.create('port', { ...place, security_groups: [groupId] });
    const source = await admin.create('port', place);
    const [, guest] = await Promise.all([plugIn(lab, target, bridge), plugIn(lab, source, bridge)]);
    for (const { id } of [target, source]) await reaches('enforced', admin, 'interface', id);
    probes.push(() => portsReached(guest, target.fixed_ips[0].ip_address, [22, 80, 443]));
  }
  await backUp(at(url), file('older'));
  await admin.delete('security_group_rule', ssh.id);
  await admin.addRule(groupId, range(443));
  await reaches('enforced', admin, 'security_group', groupId);
  await backUp(at(url), file('newer'));
});

afterAll(async () => {
  await stop();
  await Promise.all([postgres?.stop(), lab?.stop()]);
});

test('an empty database writes nothing, says why, and leaves every guest filtered', async () => {
  const before = await northbound();
  const admin = await serve(await postgres.createMigratedDatabase());
  const { id } = await admin.create('security_group');
  await reaches('failed', admin, 'security_group', id);
  expect((await admin.status('security_group', id)).reason).toMatch(/another installation/);
  expect(server!.runtime.enforcement.health().problem).toMatch(/--ovn-share/);
  expect(await faults()).toMatchObject([{ finding: expect.stringMatching(/another install/) }]);

  await connect();
  await agentSays("no host's token");
  await connect((await enrolHost(admin, 'compute-1')).token);
  await agentSays('another installation');
  expect(await open()).toEqual([NEWER, NEWER]);
  expect(await northbound()).toBe(before);
});

test('an older backup holds back, even once its count has overtaken the switches', async () => {
  const before = await northbound();
  await stop();
  await restore(file('older'), at(url), true);
  // With no OVN, no reconciler marks where the restored history parts from the lost one.
  const offline = await serve(url, null);
  for (let count = 0; count < 5; count++) await offline.create('security_group');
  await connect();
  await agentSays('as after a restore');

  const admin = await serve(url);
  await connect();
  await agentSays('as after a restore');
  await reaches('failed', admin, 'security_group', groupId);
  expect((await agentOf(admin, 'compute-1')).refusal).toContain('--re-enrol');
  expect(await faults()).toMatchObject([
    { check: "OVN's rows", mend: expect.stringContaining('--ovn-overwrite') },
    { check: 'agent compute-1', finding: expect.stringContaining('--re-enrol') },
  ]);
  expect(await open()).toEqual([NEWER, NEWER]);
  expect(await northbound()).toBe(before);
});

test('the newest backup carries on with no flag', async () => {
  await stop();
  await restore(file('newer'), at(url), true);
  const admin = await serve(url);
  await connect();
  await reaches('enforced', admin, 'security_group', groupId);
  expect(await faults()).toEqual([]);
  expect(await open()).toEqual([NEWER, NEWER]);
});

test('the operator can impose the older backup, on OVN and then on the host', async () => {
  await stop();
  await restore(file('older'), at(url), true);
  const admin = await serve(url, { overwrite: true });
  await eventually(async () => expect(await open()).toEqual([OLDER, NEWER]));
  await connect(token, true);
  await reaches('enforced', admin, 'security_group', groupId);
  expect(await open()).toEqual([OLDER, OLDER]);
});

test('a second installation needs --ovn-share once, and both outlast a wipe of OVN', async () => {
  const second = await postgres.createMigratedDatabase();
  const admin = await serve(second, { share: true });
  const { id } = await admin.create('security_group');
  const rule = await admin.addRule(id, range(8080));
  await reaches('applied', admin, 'security_group', id);
  expect(await open()).toEqual([OLDER, OLDER]);

  await stop();
  await lab.wipeNorthbound();
  const first = await serve(url);
  await reaches('applied', first, 'security_group', (await first.create('security_group')).id);
  await reaches('applied', await serve(second), 'security_group', id);
  expect(await aclsOf(lab, rule.id)).toHaveLength(1);
});

// One story, in order: policies and a quarantine hold on adopted ports, and outlast a restart.
import { afterAll, beforeAll, expect, test } from 'vitest';

import { type Guest, type Lab, startLab } from '@/lib/lab';

import { addOwnersSwitch, DB, dumpNorthbound, plugOwnersGuests } from '../adoption/owners-switch';
import { ADOPTIONS } from '../adoption/support';
import { type Client, type Json, range } from '../support/client';
import { addPolicy, allow, deny, pass, quarantinePath } from '../support/operator-policies';
import { portsReached } from '../support/packets';
import { type Postgres, startPostgres } from '../support/postgres';
import { ovnOf, startTestServer, type TestServer } from '../support/server';
import { isInForce, reaches } from '../support/world';

const PORTS = [22, 80, 9100];
const [WEB, OTHER] = ['10.7.0.11', '10.7.0.13'];
const tcp = (port: number, more = {}) => ({ protocol: 'tcp', ...range(port), ...more });

let lab: Lab;
let postgres: Postgres;
let databaseUrl: string;
let server: TestServer;
let admin: Client, member: Client;
let guests: Record<'web' | 'db' | 'other', Guest>;
let web: Json, db: Json;

const reached = (from: Guest, address = WEB) => portsReached(from, address, PORTS);

async function enforced() {
  for (const { id } of [web, db]) await isInForce(admin, id);
}

async function startServer() {
  server = await startTestServer({ ovn: ovnOf(lab), databaseUrl });
  ({ admin } = server);
}

beforeAll(async () => {
  [lab, postgres] = await Promise.all([startLab(), startPostgres()]);
  databaseUrl = await postgres.createMigratedDatabase();
  await addOwnersSwitch(lab);
  [guests] = await Promise.all([plugOwnersGuests(lab), startServer()]);
  member = await admin.addAccount();
  const group = await member.create('security_group', { name: 'web' });
  for (const port of [22, 80]) await member.addRule(group.id, range(port));
  await reaches('applied', member, 'security_group', group.id);
  const ports = [{ name: 'web' }, { name: DB }];
  const request = { project_id: member.projectId, security_groups: [group.id], ports };
  [web, db] = (await admin.ok('POST', ADOPTIONS, request)).interfaces;
});

afterAll(async () => {
  await server?.stop();
  await Promise.all([lab?.stop(), postgres?.stop()]);
});

test("policies bind adopted ports, in monitor mode too, and leave the owner's others alone", async () => {
  const fromDb = { remote_ip_prefix: '10.7.0.12/32' };
  await addPolicy(admin, [pass(tcp(22, fromDb)), allow(tcp(9100))], { security_group: 'web' });
  await addPolicy(admin, [deny(tcp(22)), deny(tcp(80, { direction: 'egress' }))]);
  for (const enforcement_mode of ['monitor', 'enforce']) {
    await admin.update('port', web.id, { enforcement_mode });
    await enforced();
    expect(await reached(guests.other)).toEqual([80, 9100]);
    expect(await reached(guests.db)).toEqual([22, 9100]);
    expect(await reached(guests.web, OTHER)).toEqual([22, 9100]);
  }
});

test.each(['monitor', 'enforce'])('a quarantine holds in %s mode', async (enforcement_mode) => {
  await admin.update('port', web.id, { enforcement_mode });
  await enforced();
  await guests.web.listen({ tcp: [9100] });
  const [forensic, other] = [
    await guests.other.connect(WEB, 9100),
    await guests.db.connect(WEB, 9100),
  ];
  const path = quarantinePath(web.id);
  await admin.ok('PUT', path, { reason: 'Stolen keys', allow: OTHER });
  await reaches('enforced', admin, 'interface', web.id);
  expect([await forensic.echoes(), await other.echoes()]).toEqual([true, false]);
  expect([await reached(guests.other), await reached(guests.db)]).toEqual([PORTS, []]);
  expect(await reached(guests.web, OTHER)).toEqual([]);

  await admin.ok('PUT', path, { reason: 'Stolen keys' });
  await reaches('enforced', admin, 'interface', web.id);
  expect(await forensic.echoes()).toBe(false);
  expect([await reached(guests.other), await reached(guests.web, OTHER)]).toEqual([[], []]);

  await admin.ok('DELETE', path);
  await enforced();
  expect(await reached(guests.other)).toEqual([80, 9100]);
});

test('a restart writes no row, and repairs those that were deleted meanwhile', async () => {
  const network = await member.createNetwork('10.0.0.0/24');
  const stateless = await member.create('security_group', { name: 'web', stateful: false });
  const add = (more: object) =>
    admin.create('port', { network_id: network.id, project_id: member.projectId, ...more });
  await add({ security_groups: [stateless.id] });
  await add({ port_security_enabled: false });
  for (const { id } of [await add({}), web])
    await admin.ok('PUT', quarantinePath(id), { reason: 'Stolen keys', allow: OTHER });
  await enforced();
  const rows = () => dumpNorthbound(lab);
  const sequence = () => lab.nbctl('get', 'NB_Global', '.', 'nb_cfg');
  const before = [await rows(), await sequence()];

  await server.stop();
  await startServer();
  await enforced();
  expect([await rows(), await sequence()]).toEqual(before);

  await server.stop();
  const names = await lab.nbctl('--bare', '--columns=name', 'list', 'Port_Group');
  const ours = names.split(/\s+/).filter((name) => /^portcullis_(operator|all)_/.test(name));
  await lab.nbctl('--wait=hv', ...ours.flatMap((name) => ['--', 'pg-del', name]));
  await startServer();
  await enforced();
  expect([await reached(guests.other), await reached(guests.db)]).toEqual([PORTS, []]);
  expect(await reached(guests.other, '10.7.0.12')).toEqual([80, 9100]);
});

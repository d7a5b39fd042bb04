import { beforeAll, expect, test } from 'vitest';

import { ADOPTIONS, unmanaged } from '../adoption/support';
import { spawnCli } from '../support/cli';
import { PASSWORD, range } from '../support/client';
import {
  agentOf,
  BRIDGE,
  eventually,
  type OvsWorld,
  startAgent,
  startOvsWorld,
} from '../support/hosts';
import { manifestOf } from '../support/manifests';
import { plugIn, portsReached } from '../support/packets';
import { startTestServer } from '../support/server';
import { type Host, reaches } from '../support/world';

let world: OvsWorld;
let client: Host;
let groupId: string;

const ALL = [22, 80];

const reached = (address: string) => portsReached(client.guest, address, ALL);
const agent = () => agentOf(world.server.admin, world.host.name);
const isShut = (tap: string) =>
  eventually(async () => expect((await agent()).report.shutTaps).toMatchObject([{ tap }]));
const addVm = (name: string, number: number) =>
  world.lab.addGuest({
    ...{ name, interfaceId: name, device: `tap-${name}`, mac: `52:54:00:00:00:${number}` },
    ...{ bridge: BRIDGE, addresses: [`10.0.9.${number}/24`] },
  });

function run(where: '--host' | '--local', ...args: string[]) {
  const place =
    where === '--host' ? [where, world.host.name] : [where, '--state', world.agent.stateDir];
  const account = { OS_USERNAME: 'admin', OS_PASSWORD: PASSWORD, OS_PROJECT_NAME: 'admin' };
  const env = { ...account, OS_AUTH_URL: world.server.url, OVS_RUNDIR: world.lab.dir };
  return spawnCli([...args, ...place], env).exited;
}

async function restartAgent() {
  const {
    lab,
    server,
    host,
    agent: { stateDir },
  } = world;
  world.agent = await startAgent(lab, server.url, host.token, { stateDir });
}

async function addManifest(name: string, number: number) {
  await addVm(name, number);
  const pin = { allowedMac: `52:54:00:00:00:${number}`, allowedIps: [`10.0.9.${number}`] };
  const files = [{ name, content: manifestOf(name, pin) }];
  const { applied } = await world.server.admin.ok('POST', '/api/v1/apply', {
    host: world.host.name,
    files,
  });
  await reaches('enforced', world.server.admin, 'port_security', applied[0].subject.id);
}

beforeAll(async () => {
  world = await startOvsWorld();
  groupId = (await world.member.create('security_group')).id;
  await world.member.addRule(groupId, range(80));
  client = await world.addHost({ fixed_ips: [{ ip_address: '10.0.9.10' }] });
  return () => world.stop();
});

test('a VM that starts before its interface is bound passes nothing until then', async () => {
  const { member, server, network, host, lab } = world;
  const fixed_ips = [{ ip_address: '10.0.9.20' }];
  const port = await member.create('port', {
    network_id: network.id,
    fixed_ips,
    security_groups: [groupId],
  });
  const guest = await plugIn(lab, port, BRIDGE);
  expect(await reached('10.0.9.20')).toEqual([]);
  await isShut(guest.device);

  await server.admin.update('port', port.id, { 'binding:host_id': host.name });
  await reaches('enforced', member, 'interface', port.id);
  expect(await reached('10.0.9.20')).toEqual([80]);
  expect((await agent()).report.shutTaps).toEqual([]);
});

test('a shut port can be adopted', async () => {
  const { member, server, host } = world;
  await addVm('found', 21);
  await world.lab.vsctl(
    'set',
    'Interface',
    'tap-found',
    'external_ids:attached-mac="52:54:00:00:00:21"',
  );
  await isShut('tap-found');
  await eventually(async () =>
    expect((await unmanaged(server.admin))['tap-found'].addresses).toHaveLength(1),
  );
  const ports = [{ host: host.name, name: 'tap-found', ip_addresses: ['10.0.9.21'] }];
  const body = { project_id: member.projectId, security_groups: [groupId], ports };
  const { interfaces } = await server.admin.ok('POST', ADOPTIONS, body);
  await reaches('enforced', member, 'interface', interfaces[0].id);
  expect(await reached('10.0.9.21')).toEqual([80]);
});

test.each([
  ['--host', 'uplink', 22],
  ['--local', 'spare', 23],
] as const)(
  'the commands name a shut port and release it, with %s',
  async (where, name, number) => {
    await addVm(name, number);
    await isShut(`tap-${name}`);
    expect((await run(where, 'get', 'portsec')).output).toContain(
      `tap-${name} on ${BRIDGE} has no guard`,
    );
    const refused = await run(where, 'release', client.guest.device);
    expect(refused).toEqual({ code: 1, output: expect.stringContaining('keeps no TAP named') });
    expect(await reached(`10.0.9.${number}`)).toEqual([]);

    expect(await run(where, 'release', `tap-${name}`)).toEqual({
      code: 0,
      output: `tap/tap-${name} released\n`,
    });
    expect(await reached(`10.0.9.${number}`)).toEqual(ALL);
    await eventually(async () => expect((await agent()).report.shutTaps).toEqual([]));
  },
);

test('deleting a PortSecurity while its agent is silent says that its flows may remain', async () => {
  await addManifest('pinned', 24);
  await world.agent.stop();
  await eventually(async () => expect((await agent()).state).toBe('silent'));
  const warning = 'pinned is deleted, but its flows may still be in the switch';
  expect((await run('--host', 'delete', 'portsec', 'pinned')).output).toContain(warning);
  expect((await run('--host', 'get', 'portsec')).output).toContain(warning);
  expect(await reached('10.0.9.24')).toEqual([]);

  // A server that starts afterwards knows it from the agent's last report.
  const later = await startTestServer({ databaseUrl: world.server.runtime.settings.databaseUrl });
  const { removals } = await agentOf(later.admin, world.host.name).finally(later.stop);
  expect(removals).toMatchObject([{ name: 'tap-pinned' }]);

  await restartAgent();
  await eventually(async () => expect((await agent()).removals).toEqual([]));
  expect(await reached('10.0.9.24')).toEqual(ALL);
});

test('nor does a live agent confirm a deletion that its switch has not taken', async () => {
  const { lab, server, host } = world;
  await addManifest('stuck', 25);
  // The agent writes no flow to a bridge that names another state folder.
  await lab.vsctl('set', 'Bridge', BRIDGE, 'external_ids:portcullis-state=another');
  await server.admin.ok('DELETE', `/api/v1/hosts/${host.name}/port-security?name=stuck`);
  const { id } = (await agent()).removals[0];
  await eventually(async () => expect((await agent()).report.objects).not.toHaveProperty(id));
  expect((await agent()).removals).toEqual([{ id, name: 'stuck' }]);
  expect(await reached('10.0.9.25')).toEqual([]);

  await lab.vsctl('remove', 'Bridge', BRIDGE, 'external_ids', 'portcullis-state');
  await eventually(async () => expect((await agent()).removals).toEqual([]));
  expect(await reached('10.0.9.25')).toEqual(ALL);
});

test("a group is not done with a deleted member until that member's host has shut it", async () => {
  const { member, host } = world;
  const own = (await member.create('security_group')).id;
  await member.addRule(own, range(22));
  const doomed = await world.addHost({
    fixed_ips: [{ ip_address: '10.0.9.26' }],
    security_groups: [own],
  });
  await world.agent.stop();
  await member.delete('port', doomed.id);
  await eventually(async () =>
    expect(await member.status('security_group', own)).toMatchObject({
      state: 'pending',
      lagging: [host.name],
    }),
  );
  expect(await reached(doomed.v4)).toEqual([22]);

  await restartAgent();
  await eventually(async () =>
    expect((await member.status('security_group', own)).lagging).toEqual([]),
  );
  expect(await reached(doomed.v4)).toEqual([]);
});

test("a bridge is closed for as long as its network's mapping lasts", async () => {
  const { lab, member, server, host } = world;
  const isClosed = (wanted: boolean) =>
    eventually(async () =>
      expect((await agent()).report.bridges[0]).toMatchObject({ name: 'br-two', isClosed: wanted }),
    );
  await lab.addBridge('br-two');
  await isClosed(false);
  const { id } = await member.create('network');
  await server.admin.ok('POST', `/api/v1/hosts/${host.name}/mappings`, {
    network_id: id,
    bridge: 'br-two',
  });
  await isClosed(true);
  await member.delete('network', id);
  await isClosed(false);
});

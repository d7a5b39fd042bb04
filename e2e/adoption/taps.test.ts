import { afterAll, beforeAll, expect, test } from 'vitest';

import type { Guest } from '@/lib/lab';

import { type Json, outcome, range } from '../support/client';
import { agentOf, eventually, type OvsWorld, startAgent, startOvsWorld } from '../support/hosts';
import { portsReached } from '../support/packets';
import { reaches } from '../support/world';
import { acceptPath, adoptionOf, ADOPTIONS, effectsOf, RELEASE, unmanaged } from './support';

const BRIDGE = 'br-old';
const PORTS = [22, 80];

let world: OvsWorld;
let neighbour: Guest;
let body: Json;
let original: string[];
let vm: Json;

const vsctl = (commands: string) => world.lab.vsctl(...commands.split(' '));
const reached = () => portsReached(neighbour, '10.8.0.1', PORTS);
const reachesState = (state: string) => reaches(state, world.member, 'interface', vm.id);

function dumpBridge() {
  const ofctl = (...args: string[]) => world.lab.run('ovs-ofctl', ...args, BRIDGE);
  return Promise.all([ofctl('--no-stats', 'dump-flows'), ofctl('dump-ports-desc')]);
}

beforeAll(async () => {
  world = await startOvsWorld();
  const { lab, member } = world;
  await lab.addBridge(BRIDGE, { failMode: 'standalone' });
  const plug = (n: number, vlanTag?: number) =>
    lab.addGuest({
      name: `guest-${n}`,
      bridge: BRIDGE,
      device: `vnet${n}`,
      interfaceId: `libvirt-${n}`,
      mac: `52:54:00:00:08:0${n}`,
      addresses: [`10.8.0.${n}/24`],
      vlanTag,
    });
  [, neighbour] = await Promise.all([plug(1), plug(2), plug(3, 30)]);
  await vsctl('set Interface vnet1 external_ids:attached-mac="52:54:00:00:08:01"');
  await vsctl('clear Interface vnet2 external_ids');
  await vsctl(`add-port ${BRIDGE} link -- set Interface link type=patch options:peer=none`);
  const group = await member.create('security_group');
  await member.addRule(group.id, range(80));
  body = { project_id: member.projectId, security_groups: [group.id] };
  original = await dumpBridge();
});

afterAll(() => world?.stop());

test("an agent's unguarded TAPs are listed, and need their IP addresses given", async () => {
  const { admin } = world.server;
  await eventually(async () =>
    expect(await unmanaged(admin)).toMatchObject({
      vnet1: { host: 'compute-1', switch: BRIDGE, addresses: ['52:54:00:00:08:01'], pin: null },
      vnet2: { addresses: [], obstacle: null },
      vnet3: { obstacle: expect.stringMatching(/VLAN/) },
      link: { obstacle: expect.stringMatching(/patch/) },
    }),
  );
  const ports = [{ host: 'compute-1', name: 'vnet1' }];
  expect(outcome(await admin.call('POST', ADOPTIONS, { ...body, ports }))).toBe('400 InvalidInput');
  expect(await reached()).toEqual(PORTS);
});

test('an adopted TAP is filtered, and a member cannot unguard it', async () => {
  const { member, server } = world;
  const ports = [{ host: 'compute-1', name: 'vnet1', ip_addresses: ['10.8.0.1'] }];
  [vm] = (await server.admin.ok('POST', ADOPTIONS, { ...body, ports })).interfaces;
  await reachesState('enforced');
  expect(await reached()).toEqual([80]);
  expect(await unmanaged(server.admin)).not.toHaveProperty('vnet1');
  expect((await member.tryDelete('port', vm.id)).status).toBe(409);
  expect((await server.admin.tryUpdate('port', vm.id, { 'binding:host_id': '' })).status).toBe(409);
});

test('a TAP that changes its MAC or disappears is noticed', async () => {
  const { admin } = world.server;
  const setMac = (mac: string) => vsctl(`set Interface vnet1 external_ids:attached-mac="${mac}"`);
  for (const [mac, open] of [
    ['52:54:00:00:08:99', []],
    ['52:54:00:00:08:01', [80]],
  ] as const) {
    await setMac(mac);
    await reachesState('failed');
    expect((await adoptionOf(admin, vm.id)).condition).toBe('changed');
    await admin.ok('POST', acceptPath(vm.id), { ip_addresses: ['10.8.0.1'] });
    await reachesState('enforced');
    expect(await reached()).toEqual(open);
  }

  await vsctl('set Interface vnet1 external_ids:iface-id=another-guest');
  await reachesState('failed');
  expect((await adoptionOf(admin, vm.id)).condition).toBe('missing');
  await vsctl('set Interface vnet1 external_ids:iface-id=libvirt-1');
  await reachesState('enforced');
});

test('one with no iface-id goes by its name, and a release waits for an absent agent', async () => {
  const { lab, server, host, member } = world;
  const given = { mac_address: neighbour.mac, ip_addresses: ['10.8.0.2'] };
  const ports = [{ host: 'compute-1', name: 'vnet2', ...given }];
  const request = { ...body, security_groups: [], ports };
  const [second] = (await server.admin.ok('POST', ADOPTIONS, request)).interfaces;
  await reaches('enforced', member, 'interface', second.id);
  expect(second.network_id).toBe(vm.network_id);
  expect(await reached()).toEqual([]);

  const { stateDir } = world.agent;
  await world.agent.stop();
  await server.admin.ok('POST', RELEASE, { interface_ids: [vm.id, second.id] });
  expect(await dumpBridge()).not.toEqual(original);
  world.agent = await startAgent(lab, server.url, host.token, { stateDir });
  await eventually(async () => expect(await dumpBridge()).toEqual(original));
  expect(await reached()).toEqual(PORTS);
});

test("a TAP that the bridge's own flows may filter is adopted only once that is confirmed", async () => {
  const { lab, server, member } = world;
  const { admin } = server;
  const request = {
    ...body,
    ports: [{ host: 'compute-1', name: 'vnet1', ip_addresses: ['10.8.0.1'] }],
  };
  await lab.run('ovs-ofctl', 'add-flow', BRIDGE, 'priority=50,tcp,tp_dst=80,actions=drop');
  expect(await reached()).toEqual([22]);
  // The agent looks again at once when a port changes.
  await vsctl('set Interface vnet2 external_ids:note=touched');
  const impact = await eventually(async () => {
    const { impact } = await admin.ok('POST', `${ADOPTIONS}?dry_run=true`, request);
    expect(impact.warnings).toMatchObject([{ kind: 'unknown_effect' }]);
    return impact;
  });
  expect(impact.cases[0].notes).toContain('May open TCP 80 from anywhere (IPv4)');
  expect(outcome(await admin.call('POST', ADOPTIONS, request))).toBe('409 ConfirmationRequired');
  const { interfaces } = await admin.ok('POST', ADOPTIONS, { ...request, confirm: impact.token });
  await reaches('enforced', member, 'interface', interfaces[0].id);
  expect(await reached()).toEqual([80]);
  await admin.ok('POST', RELEASE, { interface_ids: [interfaces[0].id] });
  await lab.run('ovs-ofctl', '--strict', 'del-flows', BRIDGE, 'priority=50,tcp,tp_dst=80');
  await eventually(async () => expect(await dumpBridge()).toEqual(original));
});

test("the owner's new guests pass, until an operator maps the bridge in earnest", async () => {
  const { lab, server, host } = world;
  const reachesNeighbour = async (n: number) => {
    const identity = {
      name: `guest-${n}`,
      interfaceId: `libvirt-${n}`,
      mac: `52:54:00:00:08:0${n}`,
    };
    const guest = await lab.addGuest({
      ...identity,
      bridge: BRIDGE,
      addresses: [`10.8.0.${n}/24`],
    });
    return portsReached(guest, '10.8.0.2', PORTS);
  };
  expect(await reachesNeighbour(4)).toEqual(PORTS);
  await server.admin.ok('POST', `/api/v1/hosts/${host.name}/mappings`, {
    network_id: vm.network_id,
    bridge: BRIDGE,
  });
  await eventually(async () =>
    expect((await agentOf(server.admin, host.name)).report.bridges[0]).toMatchObject({
      name: BRIDGE,
      isClosed: true,
    }),
  );
  expect(await reachesNeighbour(5)).toEqual([]);
});

test('a TAP that was shut is previewed as opening to its groups', async () => {
  const { admin } = world.server;
  const [{ tap: name }] = await eventually(async () => {
    const { shutTaps } = (await agentOf(admin, world.host.name)).report;
    expect(shutTaps).toHaveLength(1);
    return shutTaps;
  });
  const given = { mac_address: '52:54:00:00:08:05', ip_addresses: ['10.8.0.5'] };
  const request = { ...body, ports: [{ host: 'compute-1', name, ...given }] };
  const preview = await admin.ok('POST', `${ADOPTIONS}?dry_run=true`, request);
  expect(effectsOf(preview)).toEqual(['opens ingress', 'opens egress']);
});

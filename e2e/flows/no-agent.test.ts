import { join } from 'node:path';

import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { spawnCli } from '../support/cli';
import { BROADCAST, tagged, udp } from './frames';
import {
  addStation,
  arrives,
  BRIDGE,
  guardOf,
  hearsBroadcast,
  ingress,
  reloadSwitch,
  startSwitch,
  type Station,
  type Switch,
} from './support';

let net: Switch;
let [vm, other, peer, bystander]: Station[] = [];

const DNS = ingress({ proto: 'udp', ports: [53] });

beforeAll(async () => {
  net = await startSwitch();
  [vm, other, peer, bystander] = await Promise.all(
    ['vm', 'other', 'peer', 'bystander'].map((name, at) => addStation(net.lab, name, 11 + at)),
  );
  await net.host.apply([guardOf(vm, DNS), guardOf(other)]);
});

afterAll(() => net.stop());

describe('after a reload of Open vSwitch', () => {
  beforeAll(() => reloadSwitch(net.lab));

  test('a broadcast reaches a guarded port only where a rule admits it', async () => {
    for (const sender of [peer, other]) {
      expect(await hearsBroadcast(net.lab, sender, vm, 53)).toBe(true);
      expect(await hearsBroadcast(net.lab, sender, vm, 54)).toBe(false);
      expect(await hearsBroadcast(net.lab, sender, bystander, 54)).toBe(true);
    }
    expect(await hearsBroadcast(net.lab, vm, bystander, 54)).toBe(true);
  });

  test('nor does multicast, unknown unicast or a frame in any VLAN', async () => {
    const to = (mac: string, ip: string) => (mark: Buffer) =>
      udp(peer.v4, { mac, ip, port: 54 }, mark);
    const inVlan = (vlan: number) => (mark: Buffer) => tagged(to(BROADCAST, vm.v4.ip)(mark), vlan);
    const frames = [to('01:00:5e:00:00:01', '224.0.0.1'), to('52:54:00:00:00:99', vm.v4.ip)];
    for (const frame of [...frames, inVlan(0), inVlan(7)]) {
      expect(await arrives(net.lab, peer, bystander, frame)).toBe(true);
      expect(await arrives(net.lab, peer, vm, frame)).toBe(false);
    }
    expect(await arrives(net.lab, peer, vm, inVlan(4095))).toBe(false);
  });
});

test('a port gets its own VLAN settings back with the end of its guard', async () => {
  const settings = () =>
    net.lab.vsctl('get', 'Port', 'tap-peer', 'vlan_mode', 'trunks', 'external_ids');
  await net.lab.vsctl('set', 'Port', 'tap-peer', 'vlan_mode=trunk', 'trunks=0,7');
  const before = await settings();
  await net.host.apply([guardOf(peer)]);
  expect(await hearsBroadcast(net.lab, bystander, peer, 54)).toBe(false);
  await net.host.delete(['peer']);
  expect(await settings()).toBe(before);
  expect(await hearsBroadcast(net.lab, bystander, peer, 54)).toBe(true);
});

test.each(['ALL', 'FLOOD', 'output:tap-vm', 'set_field:4->reg7,resubmit(,0)'])(
  'a low flow of the bridge with %s is reported as a way past the guards',
  async (actions) => {
    const state = async () => (await net.host.reconcile()).objects.at(-1)?.state;
    await net.lab.run('ovs-ofctl', 'add-flow', BRIDGE, `priority=5,udp,actions=${actions}`);
    expect(await state()).toBe('overridden');
    await net.lab.run('ovs-ofctl', 'add-flow', BRIDGE, 'priority=5,udp,actions=output:tap-peer');
    expect(await state()).toBe('enforced');
    await net.ofctl('del-flows', '--strict', 'priority=5,udp');
  },
);

describe('the restore at boot fails', () => {
  const restore = (stateDir = net.stateDir) =>
    spawnCli(['agent', '--local', '--once', '--state', stateDir], { OVS_RUNDIR: net.lab.dir })
      .exited;
  const failure = (text: string) => ({ code: 1, output: expect.stringContaining(text) });

  test('with a state folder that is empty, as when its disk is not mounted', async () => {
    expect(await restore(join(net.lab.dir, 'empty'))).toEqual(failure(`guards of ${BRIDGE}`));
  });

  test("while a guard's TAP is on another bridge", async () => {
    await net.lab.addBridge('br1');
    await net.lab.vsctl('del-port', 'tap-other', '--', 'add-port', 'br1', 'tap-other');
    expect(await restore()).toEqual(failure(`tap-other is on br1, not on ${BRIDGE}`));
    await net.lab.vsctl('del-br', 'br1');
  });

  test("until a guard's bridge exists", async () => {
    await net.lab.vsctl('del-br', BRIDGE);
    expect(await restore()).toEqual(failure(`Open vSwitch has no bridge ${BRIDGE}.`));

    await net.lab.addBridge(BRIDGE);
    for (const tap of ['tap-vm', 'tap-peer']) await net.lab.vsctl('add-port', BRIDGE, tap);
    expect((await restore()).code).toBe(0);
    expect(await hearsBroadcast(net.lab, peer, vm, 53)).toBe(true);
    expect(await hearsBroadcast(net.lab, peer, vm, 54)).toBe(false);
  });
});

import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { shutTapsOf } from '@/lib/agent/status';

import { BROADCAST, newMark, tagged, udp } from './frames';
import {
  addStation,
  arrives,
  BRIDGE,
  drain,
  guardOf,
  hearsBroadcast,
  ingress,
  reloadSwitch,
  startSwitch,
  type Station,
  type Switch,
  tcp,
} from './support';

// The host does not follow the switch here, so between its calls no agent is running.
let net: Switch;
let [vm, uplink, old]: Station[] = [];
let generation = 0;

const NOTHING = [false, false, false, false];
const EVERYTHING = [true, true, true, true];

const close = (...closedBridges: string[]) =>
  net.host.replaceManaged({
    installation: 'one',
    generation: ++generation,
    objects: [],
    closedBridges,
  });
const shutTaps = async () => shutTapsOf(await net.host.reconcile()).map(({ tap }) => tap);

/** Broadcasts and unicasts, from and to the station. */
async function traffic(station: Station, peer = uplink) {
  const unicast = (from: Station, to: Station) =>
    arrives(net.lab, from, to, (mark) => udp(from.v4, { ...to.v4, port: 53 }, mark));
  return [
    await hearsBroadcast(net.lab, station, peer, 53),
    await hearsBroadcast(net.lab, peer, station, 53),
    await unicast(station, peer),
    await unicast(peer, station),
  ];
}

beforeAll(async () => {
  net = await startSwitch();
  [vm, uplink, old] = await Promise.all(
    ['vm', 'uplink', 'old'].map((name, at) => addStation(net.lab, name, 11 + at)),
  );
  await net.lab.vsctl('clear', 'Interface', 'tap-uplink', 'external_ids');
  await net.host.apply([
    guardOf(vm, ingress({ proto: 'udp', ports: [53] }, { proto: 'tcp', ports: [80] })),
  ]);
});

afterAll(() => net.stop());

describe('forwarding among the ports that pass', () => {
  const SETTINGS = [
    '',
    'tag=7',
    'trunks=7',
    'trunks=0,8',
    'tag=7 vlan_mode=native-untagged',
    'tag=7 trunks=8 vlan_mode=native-untagged',
    'tag=8 vlan_mode=native-tagged',
  ];
  let stations: Station[];

  /** Who gets each frame, and with which tag. */
  async function deliveries() {
    const found: string[] = [];
    const sent = new Map<string, Buffer>();
    const groups = [BROADCAST, '01:80:c2:00:00:0e', '52:54:00:00:00:99'];
    // Broadcasts first, from which the switch learns where each sender is.
    for (const macs of [groups, stations.map(({ v4 }) => v4.mac)]) {
      await net.lab.appctl('revalidator/purge');
      for (const [index, { wire, v4 }] of stations.entries()) {
        const frames = macs.flatMap((mac) =>
          [null, 0, 7, 8].map((vlan) => {
            const mark = newMark();
            sent.set(`${index} to ${mac} in ${vlan}`, mark);
            const frame = udp(v4, { mac, ip: '10.0.0.255' }, mark);
            return vlan === null ? frame : tagged(frame, vlan);
          }),
        );
        await wire.send(frames);
        await drain(net.lab);
      }
    }
    for (const [index, { wire }] of stations.entries()) {
      for (const frame of await wire.take()) {
        const [label] = [...sent].find(([, mark]) => frame.includes(mark)) ?? [];
        if (label) found.push(`${label} reaches ${index}`);
      }
    }
    return found.sort();
  }

  test('is that of NORMAL, in every VLAN mode', async () => {
    stations = await Promise.all(SETTINGS.map((_, at) => addStation(net.lab, `v${at}`, 31 + at)));
    for (const [at, settings] of SETTINGS.entries()) {
      if (settings) await net.lab.vsctl('set', 'Port', `tap-v${at}`, ...settings.split(' '));
    }
    await net.host.reconcile();
    const normally = await deliveries();
    expect(normally.length).toBeGreaterThan(100);
    expect((await close(BRIDGE)).bridges[0]).toMatchObject({ isClosed: true, warnings: [] });
    expect(await deliveries()).toEqual(normally);
    expect((await net.host.compare()).status.objects).toMatchObject([{ state: 'enforced' }]);
    for (const { guest } of stations) await guest.remove();
  });
});

test('the ports that were there stay as they are', async () => {
  expect(await shutTaps()).toEqual([]);
  expect(await traffic(old)).toEqual(EVERYTHING);
  expect(await traffic(vm)).toEqual(EVERYTHING);
  expect(await hearsBroadcast(net.lab, old, vm, 54)).toBe(false);
  expect(await old.guest.probe(tcp(vm.v4.ip, 80, 22))).toEqual(['open', 'dropped']);
  expect(await vm.guest.probe(tcp(old.v6.ip, 22))).toEqual(['open']);
});

describe('a new port', () => {
  let fresh: Station;

  test('passes nothing from its first frame, before the agent has seen it', async () => {
    const mark = newMark();
    const stop = await uplink.wire.repeat([
      udp(uplink.v4, { mac: BROADCAST, ip: '10.0.0.255' }, mark),
    ]);
    fresh = await addStation(net.lab, 'fresh', 21);
    for (const peer of [uplink, vm]) expect(await traffic(fresh, peer)).toEqual(NOTHING);
    await stop();
    expect(await old.wire.count(mark)).toBeGreaterThan(0);
    expect(await fresh.wire.count(mark)).toBe(0);
  });

  test('nor afterwards, nor after a reload of the switch', async () => {
    expect(await shutTaps()).toEqual(['tap-fresh']);
    expect(await traffic(fresh)).toEqual(NOTHING);
    await reloadSwitch(net.lab);
    expect(await traffic(fresh)).toEqual(NOTHING);
    expect(await traffic(old)).toEqual(EVERYTHING);
  });

  test('passes once released, also when its VM starts again', async () => {
    expect(await net.host.release('tap-fresh')).toBe(true);
    expect(await traffic(fresh)).toEqual(EVERYTHING);
    await fresh.guest.remove();
    await net.host.reconcile();
    fresh = await addStation(net.lab, 'fresh', 21, { device: 'vnet9' });
    expect(await shutTaps()).toEqual([]);
    expect(await traffic(fresh)).toEqual(EVERYTHING);
  });

  test("does not inherit a release with another VM's name", async () => {
    await net.lab.run('ip', 'link', 'delete', 'vnet9');
    await fresh.guest.remove();
    fresh = await addStation(net.lab, 'next', 22, { device: 'vnet9' });
    expect(await shutTaps()).toEqual(['vnet9']);
    expect(await traffic(fresh)).toEqual(NOTHING);
  });
});

test("an internal port is the host's own, unless it has an iface-id", async () => {
  await net.lab.vsctl(
    'add-port',
    BRIDGE,
    'inner',
    '--',
    'set',
    'Interface',
    'inner',
    'type=internal',
  );
  expect(await shutTaps()).toEqual(['vnet9']);
  await net.lab.vsctl('set', 'Interface', 'inner', 'external_ids:iface-id=container');
  expect(await shutTaps()).toEqual(['inner', 'vnet9']);
  await net.lab.vsctl('del-port', 'inner');
});

test('beside a mirror, which needs NORMAL, a new port still cannot send, and the agent warns', async () => {
  const mirror = [
    '--',
    '--id=@m',
    'create',
    'Mirror',
    'name=m',
    '--',
    'add',
    'Bridge',
    BRIDGE,
    'mirrors',
    '@m',
  ];
  await net.lab.vsctl(...mirror);
  expect((await net.host.reconcile()).bridges[0]?.warnings.join()).toContain('has mirrors set');
  expect(await traffic(vm)).toEqual(EVERYTHING);
  const early = await addStation(net.lab, 'early', 26);
  expect(await hearsBroadcast(net.lab, early, uplink, 53)).toBe(false);
  await net.host.reconcile();
  expect(await traffic(early)).toEqual(NOTHING);
  await early.guest.remove();
  await net.lab.vsctl('clear', 'Bridge', BRIDGE, 'mirrors');
});

test('an uplink that is added again, as at a boot, passes again', async () => {
  await net.lab.vsctl('del-port', 'tap-uplink');
  await net.host.reconcile();
  await net.lab.vsctl('add-port', BRIDGE, 'tap-uplink');
  await net.lab.restartSwitch();
  await expect.poll(shutTaps).toEqual(['vnet9']);
  expect(await traffic(old)).toEqual(EVERYTHING);
});

test('in standalone fail mode, a restart of the switch opens no guarded or shut port', async () => {
  const shut = await addStation(net.lab, 'shut', 25);
  await net.host.reconcile();
  await net.lab.vsctl('set-fail-mode', BRIDGE, 'standalone');
  await net.lab.restartSwitch();
  await net.lab.vsctl('set', 'Bridge', BRIDGE, 'other_config:restarted=true');
  expect(await net.dump()).toEqual(['priority=0 actions=NORMAL']);
  expect(await traffic(old)).toEqual(EVERYTHING);
  for (const station of [vm, shut]) expect(await traffic(station)).toEqual(NOTHING);

  await shut.guest.remove();
  await net.lab.vsctl('set-fail-mode', BRIDGE, 'secure');
  await net.host.reconcile();
  expect(await traffic(vm)).toEqual(EVERYTHING);
});

test('a bridge that is not mapped keeps forwarding', async () => {
  await net.lab.addBridge('br-own', { failMode: 'standalone' });
  const [one, two] = await Promise.all(
    [41, 42].map((number) => addStation(net.lab, `own${number}`, number, { bridge: 'br-own' })),
  );
  expect(await shutTaps()).toEqual(['vnet9']);
  expect(await traffic(one!, two)).toEqual(EVERYTHING);
});

test('the end of a mapping opens no port that was shut', async () => {
  const waiting = await addStation(net.lab, 'waiting', 23);
  await close();
  expect((await shutTaps()).sort()).toEqual(['tap-waiting', 'vnet9']);
  expect(await traffic(waiting)).toEqual(NOTHING);
  expect(await traffic(await addStation(net.lab, 'later', 24))).toEqual(EVERYTHING);
});

import { readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { type HostObject, openHost, StaleGenerationError } from '@/lib/agent';
import { BridgeTools } from '@/lib/agent/switch/tools';

import { BROADCAST, udp } from './frames';
import {
  addStation,
  arrives,
  BRIDGE,
  guardOf,
  ingress,
  manifest,
  startSwitch,
  type Station,
  type Switch,
} from './support';

let net: Switch;
let vm: Station, peer: Station;

const DNS = ingress({ proto: 'udp', ports: [53] });
const NORMAL = 'priority=0 actions=NORMAL';
const FOREIGN = 'cookie=0x77, priority=50,udp,tp_dst=99 actions=drop';

const sends = (port = 9) =>
  arrives(net.lab, vm, peer, (mark) => udp(vm.v4, { ...peer.v4, port }, mark));
const receives = (port: number) =>
  arrives(net.lab, peer, vm, (mark) => udp(peer.v4, { ...vm.v4, port }, mark));
const hearsBroadcast = (port: number) =>
  arrives(net.lab, peer, vm, (mark) =>
    udp(peer.v4, { mac: BROADCAST, ip: '10.0.0.255', port }, mark),
  );
const states = () => net.host.status().objects.map(({ name, state }) => `${name} ${state}`);

beforeAll(async () => {
  net = await startSwitch();
  [vm, peer] = await Promise.all([addStation(net.lab, 'vm', 11), addStation(net.lab, 'peer', 12)]);
});

afterAll(() => net.stop());

describe('local objects', () => {
  test('applying again changes nothing in the switch or on disk', async () => {
    const rules = ingress(
      { proto: 'udp', ports: [53, '100-200'], from: ['10.0.0.0/24', '10.1.0.1', '10.1.0.3'] },
      { proto: 'icmp', icmpType: 128, from: '::/0', stateless: true },
    );
    expect(await net.host.apply([guardOf(vm, rules)])).toEqual([{ name: 'vm', change: 'created' }]);
    await net.ofctl('add-flow', FOREIGN);
    const file = await stat(join(net.stateDir, 'state.json'));
    expect(file.mode & 0o777).toBe(0o600);

    // The switch logs every request that it gets.
    await net.lab.appctl('vlog/set', 'vconn:file:dbg');
    await net.lab.appctl('vlog/disable-rate-limit', 'vconn');
    const fresh = openHost({ stateDir: net.stateDir, runDir: net.lab.dir });
    expect(await fresh.apply([guardOf(vm, rules)])).toEqual([{ name: 'vm', change: 'unchanged' }]);
    await fresh.close();
    await net.lab.appctl('vlog/set', 'vconn:file:info');
    const log = await net.lab.readLog('vswitchd');
    expect(log).toContain('received: OFPST_FLOW request');
    expect(log.match(/received: \w*(BUNDLE|FLOW_MOD|PORT_MOD|FLUSH)/g)).toBeNull();
    expect((await stat(join(net.stateDir, 'state.json'))).ino).toBe(file.ino);
  });

  test("a changed spec keeps the cookie's upper half, and leaves no older version", async () => {
    const before = net.host.status().objects[0]!.cookie!;
    await net.host.apply([guardOf(vm, DNS)]);
    const { cookie, flowCount } = net.host.status().objects[0]!;
    expect(cookie).not.toBe(before);
    const own = (await net.dump()).filter((flow) => flow.includes(before.slice(0, 10)));
    expect(own.map((flow) => flow.slice(7, 25))).toEqual(Array(flowCount).fill(cookie));
    expect(await net.host.flows({ origin: 'local', name: 'vm' })).toHaveLength(flowCount);
  });

  test('foreign flows keep working, and one that outranks the guards is reported', async () => {
    expect([await sends(99), await sends(98)]).toEqual([false, true]);
    await net.ofctl('add-flow', 'priority=200,udp,actions=NORMAL');
    expect((await net.host.reconcile()).objects[0]?.state).toBe('overridden');
    const learn = 'learn(table=5,cookie=0x5053fffe00000001,eth_dst=eth_src)';
    await net.ofctl('add-flow', `priority=200,udp,actions=${learn},NORMAL`);
    expect((await net.host.reconcile()).objects[0]?.state).toBe('overridden');
    await net.ofctl('del-flows', '--strict', 'priority=200,udp');
  });

  test.each([
    ['missing', () => net.ofctl('del-flows', 'table=10')],
    [
      'altered',
      () => net.ofctl('mod-flows', 'table=10,ct_state=+trk-inv,ip,ct_nw_proto=17,actions=drop'),
    ],
    ['flooded', () => net.lab.run('ovs-ofctl', 'mod-port', BRIDGE, vm.guest.device, 'flood')],
  ])('what is %s shows as failed, and is repaired', async (_, damage) => {
    const whole = await net.dump();
    await damage();
    expect((await net.host.compare()).status.objects[0]?.state).toBe('failed');
    await net.host.reconcile();
    expect((await net.host.compare()).status.objects[0]?.state).toBe('enforced');
    expect(await net.dump()).toEqual(whole);
  });

  test('a flow that ovs-ofctl widens is a failure', async () => {
    const tools = new BridgeTools(net.lab.dir, BRIDGE, net.stateDir);
    const widening = tools.bundle(['flow add table=99,tp_dst=22,actions=drop']);
    await expect(widening).rejects.toThrow('widened');
    await net.ofctl('del-flows', 'table=99');
  });

  test('a damaged or foreign state folder changes no flow', async () => {
    const [whole, path] = [await net.dump(), join(net.stateDir, 'state.json')];
    const saved = await readFile(path, 'utf8');
    await writeFile(path, saved.slice(0, 100));
    await expect(net.host.reconcile()).rejects.toThrow('is damaged');
    await writeFile(path, saved.replace('"version":1', '"version":2'));
    await expect(net.host.reconcile()).rejects.toThrow('needs a newer Portcullis');
    await writeFile(path, saved);
    const other = openHost({ stateDir: join(net.lab.dir, 'other'), runDir: net.lab.dir });
    await expect(other.apply([guardOf(peer)])).rejects.toThrow('another state folder');
    expect((await other.reconcile()).objects).toEqual([]);
    await other.close();
    expect(await net.dump()).toEqual(whole);
  });

  test('a broadcast reaches 500 guards, and a 501st is refused', async () => {
    const numbers = Array.from({ length: 500 }, (_, index) => index);
    // Reserved numbers stand in for TAPs, since flows can precede their device.
    await net.lab.vsctl(
      ...numbers.flatMap((n) => [
        '--',
        'add-port',
        BRIDGE,
        `t${n}`,
        '--',
        'set',
        'Interface',
        `t${n}`,
        `ofport_request=${1000 + n}`,
      ]),
    );
    const [extra, ...many] = numbers.map((n) => {
      const allowedMac = `52:54:01:00:0${Math.floor(n / 100)}:${String(n % 100).padStart(2, '0')}`;
      return manifest(`t${n}`, { tap: `t${n}`, allowedMac, allowedIps: ['10.1.0.1'] });
    });
    await net.host.delete(['vm']);
    await net.host.apply([...many, guardOf(vm, DNS)]);
    expect([await hearsBroadcast(53), await hearsBroadcast(54)]).toEqual([true, false]);
    await expect(net.host.apply([extra!])).rejects.toThrow('The limit is 500');
    await net.host.delete(many.map(({ metadata }) => metadata.name));
    await net.lab.vsctl(...numbers.flatMap((n) => ['--', 'del-port', `t${n}`]));
  });

  test('a port with a reserved number is guarded from its first frame, with no agent', async () => {
    const { lab, host } = net;
    const early = await addStation(lab, 'early', 13);
    const { device } = early.guest;
    const rename = async (from: string, to: string) => {
      await lab.run('ip', 'link', 'set', from, 'down');
      await lab.run('ip', 'link', 'set', from, 'name', to, 'up');
    };
    await lab.vsctl('del-port', device);
    await rename(device, 'not-yet');
    await lab.vsctl(
      'add-port',
      BRIDGE,
      device,
      '--',
      'set',
      'Interface',
      device,
      'ofport_request=40003',
    );
    await host.apply([guardOf(early, DNS)]);
    expect(states()).toContain('early waiting');

    await rename('not-yet', device);
    await lab.vsctl('wait-until', 'Interface', device, 'ofport=40003');
    const sendsAs = (from: object) =>
      arrives(lab, early, peer, (mark) => udp({ ...early.v4, ...from }, peer.v4, mark));
    expect([await sendsAs({}), await sendsAs({ mac: '52:54:00:00:00:99' })]).toEqual([true, false]);

    // Only a port that exists can be taken out of flooding, which is what `agent --once` is for.
    await host.reconcile();
    const hears = (port: number) =>
      arrives(lab, peer, early, (mark) =>
        udp(peer.v4, { mac: BROADCAST, ip: '10.0.0.255', port }, mark),
      );
    expect([await hears(53), await hears(54)]).toEqual([true, false]);
    await host.delete(['early']);
    await early.guest.remove();
  });

  test('deleting removes exactly its own flows, and opens the port again', async () => {
    await net.host.apply([guardOf(peer)]);
    const ofVm = await net.host.flows({ origin: 'local', name: 'vm' });
    await net.host.delete(['peer']);
    expect(await net.host.flows({ origin: 'local', name: 'vm' })).toEqual(ofVm);
    await net.host.delete(['vm']);
    expect(await net.dump()).toEqual([FOREIGN, NORMAL]);
    expect(await hearsBroadcast(54)).toBe(true);
  });
});

describe("the server's objects", () => {
  let generation = 10;
  const push = (...objects: HostObject[]) =>
    net.host.replaceManaged({ installation: 'one', generation: ++generation, objects });
  function ofVm(changes: Partial<HostObject> = {}): HostObject {
    const { tap: _, bridge, ...policy } = guardOf(vm, DNS).spec;
    const port = { ifaceId: vm.guest.interfaceId };
    return { name: 'nic', bridge, port, guard: { kind: 'filter', policy }, ...changes };
  }

  const plugVm = () =>
    net.lab.vsctl(
      ...['add-port', BRIDGE, 'tap-vm', '--', 'set', 'Interface', 'tap-vm'],
      `external_ids:iface-id=${vm.guest.interfaceId}`,
    );

  test('find their TAP by iface-id, and refuse a lower generation', async () => {
    await net.host.follow();
    expect((await push(ofVm())).objects).toMatchObject([{ state: 'enforced', tap: 'tap-vm' }]);
    const older = net.host.replaceManaged({ installation: 'one', generation: 1, objects: [] });
    await expect(older).rejects.toThrow(StaleGenerationError);
    await expect(net.host.apply([guardOf(vm)])).rejects.toThrow("by the server's nic");
    await expect(net.host.delete(['nic'])).rejects.toThrow('comes from the server');
    expect([await receives(53), await receives(54)]).toEqual([true, false]);
  });

  test('follow a re-created TAP, and repair flows unasked', async () => {
    const { ofport } = net.host.status().objects[0]!;
    await vm.wire.close();
    await vm.guest.recreateTap();
    vm.wire = await vm.guest.openWire();
    await expect.poll(() => net.host.status().objects[0]?.ofport).toBeGreaterThan(ofport!);
    const whole = await net.dump();
    await net.ofctl('del-flows', 'table=11');
    await expect.poll(net.dump).toEqual(whole);
    expect([await receives(53), await receives(54), await hearsBroadcast(54)]).toEqual([
      true,
      false,
      false,
    ]);
  });

  test('shut a TAP that gains a VLAN tag', async () => {
    await net.lab.vsctl('set', 'Port', 'tap-vm', 'tag=5');
    await expect.poll(states).toEqual(['nic failed']);
    expect(await receives(53)).toBe(false);
    await net.lab.vsctl('clear', 'Port', 'tap-vm', 'tag');
    await expect.poll(states).toEqual(['nic enforced']);
  });

  test('keep the TAP of a removed object shut, also when it returns, until it is released', async () => {
    expect(await sends()).toBe(true);
    expect((await push()).objects).toMatchObject([{ state: 'shut', removed: true }]);
    expect([await sends(), await receives(53), await hearsBroadcast(53)]).toEqual([
      false,
      false,
      false,
    ]);

    // As when its VM is switched off and on again.
    await net.lab.vsctl('del-port', 'tap-vm');
    await expect.poll(states).toEqual([]);
    await plugVm();
    await expect.poll(states).toEqual(['nic shut']);
    expect([await sends(), await receives(53)]).toEqual([false, false]);

    expect(await net.host.release('nic')).toBe(true);
    expect([await sends(), await receives(54)]).toEqual([true, true]);
  });

  test('leave a TAP open, or release it, only when told to', async () => {
    await push(ofVm({ guard: { kind: 'shut', reason: 'It is down.' } }));
    expect(await sends()).toBe(false);
    await push(ofVm({ guard: { kind: 'open' }, whenRemoved: 'release' }));
    expect(await receives(54)).toBe(true);
    expect((await push()).objects).toEqual([]);
  });

  test('keep the old TAP shut when an object moves', async () => {
    await push(ofVm());
    await push(ofVm({ port: { ifaceId: 'elsewhere' } }));
    expect(await sends()).toBe(false);
    await vm.guest.remove();
    await expect.poll(states).toEqual(['nic waiting']);
  });

  test('do not bring NORMAL to a bridge that had other forwarding', async () => {
    await net.ofctl('del-flows', '--strict', 'priority=0');
    await net.host.reconcile();
    await net.lab.restartSwitch();
    await expect
      .poll(() => net.host.status().bridges[0]?.warnings.join())
      .toContain('no flows of its own');
    expect(await net.dump()).not.toContain(NORMAL);
  });
});

import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { afterAll, beforeAll, expect, test } from 'vitest';

import { spawnCli } from '../support/cli';
import { BROADCAST, newMark, udp } from './frames';
import {
  addStation,
  drain,
  guardOf,
  ingress,
  startSwitch,
  type Station,
  type Switch,
  tcp,
} from './support';

const WEB = `apiVersion: pivirt.hu/v1
kind: PortSecurity
metadata:
  name: web-01-nic0
spec:
  tap: tap1a2b3c4d   # a comment
  bridge: br-vpc-10042
  allowedMac: 52:54:00:ab:cd:ef
  allowedIps: [ 10.42.1.10/32 ]
  dhcpClientOnly: true
  acl:
    ingress:
      - { proto: tcp, ports: [22, 80, 443], from: 0.0.0.0/0 }
      - { proto: tcp, ports: [5432], from: 10.42.2.0/24 }
    egress:
      - { proto: any, to: 0.0.0.0/0 }
  defaultIngress: drop
  defaultEgress: allow
`;

let net: Switch;
let vm: Station, peer: Station;

const start = (...args: string[]) =>
  spawnCli([...args, '--local', '--state', net.stateDir], { OVS_RUNDIR: net.lab.dir });
const run = (...args: string[]) => start(...args).exited;

async function save(name: string, content: string) {
  const path = join(net.lab.dir, name);
  await writeFile(path, content);
  return path;
}

beforeAll(async () => {
  net = await startSwitch();
  await net.lab.addBridge('br-vpc-10042', { failMode: 'standalone' });
  [vm, peer] = await Promise.all([addStation(net.lab, 'vm', 11), addStation(net.lab, 'peer', 12)]);
});

afterAll(() => net.stop());

test('applies, shows and deletes a manifest', async () => {
  const bridge = 'br-vpc-10042';
  const [web, client] = await Promise.all([
    net.lab.addGuest({
      name: 'web',
      interfaceId: 'w',
      bridge,
      device: 'tap1a2b3c4d',
      mac: '52:54:00:ab:cd:ef',
      addresses: ['10.42.1.10/16'],
    }),
    net.lab.addGuest({
      name: 'client',
      interfaceId: 'c',
      bridge,
      mac: '52:54:00:00:00:01',
      addresses: ['10.42.1.11/16', '10.42.2.5/16'],
    }),
  ]);
  await web.listen({ tcp: [443, 5432, 8080] });
  const applied = await run('apply', '-f', await save('web.yaml', WEB));
  expect(applied.code).toBe(0);
  expect(applied.output).toContain('portsecurity/web-01-nic0 created');
  expect(applied.output).toContain('br-vpc-10042 is not in secure fail mode');
  const targets = [
    ...tcp('10.42.1.10', 443, 5432, 8080),
    { ...tcp('10.42.1.10', 5432)[0]!, source: '10.42.2.5' },
  ];
  expect(await client.probe(targets)).toEqual(['open', 'dropped', 'dropped', 'open']);

  const [listed, described, asYaml] = await Promise.all([
    run('get', 'portsec'),
    run('describe', 'PortSecurity/web-01-nic0'),
    run('get', 'portsecurity', '-o', 'yaml'),
  ]);
  expect(listed.output).toMatch(/web-01-nic0 +br-vpc-10042 +tap1a2b3c4d .* enforced/);
  expect(described.output).toMatch(/TAP: +tap1a2b3c4d\n.*\nCookie: +0x\w{16}\nFlow count: +\d\d\n/);
  expect((await run('apply', '-f', await save('again.yaml', asYaml.output))).output).toContain(
    'unchanged',
  );

  expect((await run('delete', 'portsec', 'web-01-nic0')).code).toBe(0);
  expect(await client.probe(tcp('10.42.1.10', 8080))).toEqual(['open']);
});

test('one bad file in a folder applies none, and is named by line and field', async () => {
  await mkdir(join(net.lab.dir, 'folder'));
  await save('folder/a.json', JSON.stringify(guardOf(vm)));
  const bad = await save('folder/b.yaml', WEB.replace('br-vpc-10042', 'virbr0'));
  const { code, output } = await run('apply', '-f', join(net.lab.dir, 'folder'));
  expect(output).toContain(`${bad}:7: spec.bridge: virbr0 is not an Open vSwitch bridge`);
  expect(code).toBe(1);
  expect(await net.dump()).toEqual([]);
  expect((await net.host.reconcile()).objects).toEqual([]);
});

test('commands that run at once lose no object, and never pin one MAC twice', async () => {
  const results = await Promise.all(
    ['01', '02', '02'].map(async (last, index) => {
      const text = WEB.replace('cd:ef', `cd:${last}`)
        .replace('nic0', `nic${index}`)
        .replace('3c4d', `${index}`);
      return (await run('apply', '-f', await save(`${index}.yaml`, text))).code;
    }),
  );
  expect(results.toSorted()).toEqual([0, 0, 1]);
  const { objects } = await net.host.reconcile();
  expect(objects.map(({ state }) => state)).toEqual(['waiting', 'waiting']);
});

test('nothing forbidden passes during changes, a killed agent or a restart of the switch', async () => {
  const version = (n: number) => guardOf(vm, ingress({ proto: 'udp', ports: [1000, 2000 + n] }));
  const startAgent = async () => {
    const agent = start('agent');
    await expect.poll(agent.output).toContain('The agent is ready');
    return agent;
  };
  await net.host.apply([version(0)]);
  let agent = await startAgent();
  try {
    const [allowed, forbidden, forged] = [newMark(), newMark(), newMark()];
    const toVm = (port: number, mark: Buffer, mac = vm.v4.mac) =>
      udp(peer.v4, { ...vm.v4, mac, port }, mark);
    const attempts = [toVm(1001, forbidden), toVm(1001, forbidden, BROADCAST)];
    const stopForging = await vm.wire.repeat([udp({ ...vm.v4, ip: '10.0.0.66' }, peer.v4, forged)]);
    let stopProbing = await peer.wire.repeat([toVm(1000, allowed), ...attempts]);

    for (let n = 1; n <= 12; n++) await net.host.apply([version(n)]);
    agent.child.kill('SIGKILL');
    await agent.exited;
    await net.host.apply([version(13)]);
    agent = await startAgent();
    const sent = await stopProbing();
    expect(sent).toBeGreaterThan(20);
    await expect.poll(() => vm.wire.count(allowed)).toBe(sent);

    const recovers = async () => {
      await drain(net.lab);
      const before = await vm.wire.count(allowed);
      await expect.poll(() => vm.wire.count(allowed)).toBeGreaterThan(before + 10);
    };
    stopProbing = await peer.wire.repeat([toVm(1000, allowed), ...attempts]);
    await net.lab.restartSwitch();
    await recovers();

    // As at boot: the switch is up first, and only the disk knows the guards.
    agent.child.kill('SIGKILL');
    await net.lab.stopDaemon('vswitchd');
    expect((await run('agent', '--once')).code).toBe(1);
    await net.lab.startDaemon('vswitchd');
    expect((await run('agent', '--once')).code).toBe(0);
    await recovers();

    await Promise.all([stopProbing(), stopForging()]);
    await drain(net.lab);
    expect([await vm.wire.count(forbidden), await peer.wire.count(forged)]).toEqual([0, 0]);
    expect(await vm.guest.probe(tcp(peer.v4.ip, 80))).toEqual(['open']);
  } finally {
    agent.child.kill('SIGKILL');
  }
});

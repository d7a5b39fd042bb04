import { access, writeFile } from 'node:fs/promises';
import path from 'node:path';

import { afterAll, beforeAll, expect, test, vi } from 'vitest';

import type { Guest } from '@/lib/lab';

import { temporaryFolder } from '../support/cli';
import { app, classParams, ingressClass, nlb } from '../support/kubernetes';
import { plugIn, portsReached } from '../support/packets';
import { type Host, reaches, startWorld, type World } from '../support/world';
import { operate } from './fixture';

const [WEB, BETWEEN, API, OUTSIDE, DNS] = [31223, 31500, 32331, 32332, 31053];
const TCP_PORTS = [WEB, BETWEEN, API, OUTSIDE];
const PATIENCE = { timeout: 30_000, interval: 25 };

let world: World;
let folder: Awaited<ReturnType<typeof temporaryFolder>>;
let cluster: ReturnType<typeof operate>;
let node: Host, permitted: Host, stranger: Host;
let proxy: Guest;
let front: string;
let lasting: object[];

beforeAll(async () => {
  [world, folder] = await Promise.all([startWorld(), temporaryFolder()]);
  const { member, network, lab } = world;
  const nodes = await member.create('security_group', { name: 'nodes' });
  [node, permitted, stranger] = await Promise.all([
    world.addHost({ security_groups: [nodes.id] }),
    world.addHost(),
    world.addHost(),
  ]);
  await node.guest.listen({ tcp: TCP_PORTS, udp: [DNS] });
  await member.ok('POST', '/api/v1/clusters', {
    cluster: { name: 'prod-1', network: network.id, nodes: [node.id] },
  });
  cluster = operate(member);
  const ports = [
    { port: 80, nodePort: WEB },
    { port: 53, nodePort: DNS, protocol: 'UDP' },
  ];
  const health = { 'aws-load-balancer-healthcheck-port': String(WEB) };
  lasting = [
    nlb('web', ports, health, { loadBalancerSourceRanges: [`${permitted.v4}/32`] }),
    app('api', API),
  ];
  await cluster.apply(...lasting);

  const web = (await cluster.balancers()).find(({ name }) => name === 'shop/web');
  front = web.addresses[0];
  proxy = await plugIn(lab, await member.show('port', web.interface_id));
  await reaches('enforced', member, 'interface', web.interface_id);
  await startHaproxy();
});

afterAll(async () => {
  await world?.stop();
  await folder?.remove();
});

/** It listens once the command returns, and ends with the lab, whose namespaces it is in. */
async function startHaproxy() {
  const file = path.join(folder.dir, 'haproxy.cfg');
  const lines = [
    'global',
    '  maxconn 100',
    '  nbthread 1',
    'listen web',
    '  mode tcp',
    `  bind ${front}:80`,
    '  retries 0',
    ...['connect', 'client', 'server'].map((phase) => `  timeout ${phase} 1m`),
    `  server node ${node.v4}:${WEB}`,
  ];
  await writeFile(file, `${lines.join('\n')}\n`);
  await proxy.run('haproxy', '-D', '-q', '-f', file);
}

const enforced = async () =>
  reaches('enforced', world.member, 'security_group', (await cluster.group('nodes')).id);

/** Only the node echoes, so an echo has been through the proxy. */
async function echoesThroughProxy() {
  const connection = await permitted.guest.connect(front, 80);
  return connection.echoes().finally(connection.close);
}

test('only a permitted client reaches the backend, and only through the balancer', async () => {
  expect(await echoesThroughProxy()).toBe(true);
  expect(
    await Promise.all([
      portsReached(permitted.guest, front, [80, 81]),
      portsReached(stranger.guest, front, [80]),
      portsReached(permitted.guest, node.v4, TCP_PORTS),
      portsReached(stranger.guest, node.v4, TCP_PORTS),
    ]),
  ).toEqual([[80], [], [], []]);
});

test("an Ingress admits only the sources of its class's parameters", async () => {
  const api = (await cluster.balancers()).find(({ name }) => name === 'shop/api');
  const balancer = await plugIn(world.lab, await world.member.show('port', api.interface_id));
  await balancer.listen({ tcp: [80] });
  const reached = async () => {
    await reaches('enforced', world.member, 'interface', api.interface_id);
    return Promise.all(
      [permitted, stranger].map(({ guest }) => portsReached(guest, api.addresses[0], [80])),
    );
  };
  expect(await reached()).toEqual([[80], [80]]);
  const office = [
    ingressClass('alb', 'office'),
    classParams('office', { inboundCIDRs: [`${permitted.v4}/32`] }),
  ];
  lasting.push(...office);
  await cluster.apply(office);
  expect(await reached()).toEqual([[80], []]);
});

test('a port between two node ports is open in range mode, and closed in exact mode', async () => {
  expect(await portsReached(proxy, node.v4, TCP_PORTS)).toEqual([WEB, BETWEEN, API]);
  await cluster.set({ backend_port_mode: 'exact' });
  await enforced();
  expect(await portsReached(proxy, node.v4, TCP_PORTS)).toEqual([WEB, API]);
  expect(await echoesThroughProxy()).toBe(true);
});

test('no probe is lost while balancers come and go, and while the settings switch', async () => {
  const [started, stop] = [path.join(folder.dir, 'started'), path.join(folder.dir, 'stop')];
  const script = path.join(import.meta.dirname, 'steady-probe.py');
  const probing = proxy.run('python3', script, node.v4, String(DNS), started, stop);
  const held = await permitted.guest.connect(front, 80);
  await vi.waitFor(() => access(started), PATIENCE);

  const other = (nodePort: number) =>
    nlb(`udp-${nodePort}`, [{ port: 53, nodePort, protocol: 'UDP' }]);
  const steps = [
    () => cluster.apply(other(30001)),
    () => cluster.set({ backend_port_mode: 'range' }),
    () => cluster.apply(other(32700)),
    () => cluster.prune(...lasting),
    () => cluster.set({ enable_backend_security_group: false }),
    () => cluster.apply(other(30002)),
    () => cluster.set({ enable_backend_security_group: true }),
    () => cluster.set({ backend_port_mode: 'exact' }),
    () => cluster.prune(...lasting),
  ];
  try {
    for (const step of steps) {
      await step();
      await enforced();
      expect([await echoesThroughProxy(), await held.echoes()]).toEqual([true, true]);
    }
  } finally {
    await writeFile(stop, '');
  }
  const { sent, lost } = JSON.parse(await probing);
  expect(lost).toBe(0);
  expect(sent).toBeGreaterThan(steps.length);
});

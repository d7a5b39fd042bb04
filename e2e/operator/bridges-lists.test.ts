import { afterEach, beforeAll, expect, test, vi } from 'vitest';

import { BridgeTools } from '@/lib/agent/switch/tools';

import { ADOPTIONS } from '../adoption/support';
import { type Client, type Json, range } from '../support/client';
import { BRIDGE, eventually, type OvsWorld, startAgent, startOvsWorld } from '../support/hosts';
import {
  addPolicy,
  allow,
  deletePolicies,
  deny,
  quarantinePath,
} from '../support/operator-policies';
import { portsReached } from '../support/packets';
import { openStreams } from '../support/streams';
import { type Host, isInForce, reaches } from '../support/world';

const ENTRIES = 2000;
const LISTED = Array.from(
  { length: ENTRIES },
  (_, at) => `172.${16 + (at >> 15)}.${(at >> 7) & 255}.${(at & 127) * 2}/32`,
);

let world: OvsWorld;
let admin: Client;
let group: Json;
let [web, db, caller]: Host[] = [];

const ofctl = (...args: string[]) => world.lab.run('ovs-ofctl', '-O', 'OpenFlow14', ...args);

/** Each of our flows on the bridge, but for learned MACs, with its age in seconds. */
async function ages() {
  const lines = (await ofctl('dump-flows', BRIDGE))
    .split('\n')
    .filter((line) => /^ cookie=0x5053(?!0002)/.test(line));
  return new Map(
    lines.map((line) => [
      line.replace(/ (duration|n_packets|n_bytes)=\S+/g, ''),
      Number(/duration=([\d.]+)/.exec(line)![1]),
    ]),
  );
}

/** The flows that the work deletes, and those that it writes, even if just as they were. */
async function changesBy(work: () => Promise<unknown>) {
  const before = await ages();
  const startedAt = performance.now();
  await work();
  await world.agent.host.reconcile();
  const seconds = (performance.now() - startedAt) / 1000;
  const after = await ages();
  // A flow that has stayed has aged by at least as much as the work took.
  const written = [...after].filter(
    ([flow, age]) => age + 0.002 < (before.get(flow) ?? Infinity) + seconds,
  );
  return {
    deleted: [...before.keys()].filter((flow) => !after.has(flow)),
    written: written.map(([flow]) => flow),
  };
}

beforeAll(async () => {
  world = await startOvsWorld();
  ({ admin } = world.server);
  group = await world.member.create('security_group');
  await world.member.addRule(group.id, range([22, 80]));
  const add = (last: number) =>
    world.addHost({ fixed_ips: [{ ip_address: `10.0.0.${last}` }], security_groups: [group.id] });
  [web, db, caller] = [await add(11), await add(12), await add(20)];
  return () => world.stop();
});

afterEach(() => deletePolicies(admin));

test('a block list costs a flow an entry on the bridge, and a changed entry changes one', async () => {
  const list = await admin.create('address_group', { addresses: LISTED.slice(0, 10) });
  const listed = { remote_address_group_id: list.id };
  const monitoring = allow({ protocol: 'tcp', ...range(9100), remote_ip_prefix: '10.0.0.0/24' });
  const policy = await addPolicy(admin, [
    monitoring,
    deny(listed),
    deny({ ...listed, direction: 'egress' }),
  ]);
  const replace = async (addresses: string[]) => {
    await admin.ok('PUT', `/v2.0/address-groups/${list.id}/replace_addresses`, { addresses });
    await reaches('enforced', admin, 'address_group', list.id);
  };
  await reaches('enforced', admin, 'operator_policy', policy.id);
  const few = (await ages()).size;
  await replace(LISTED);
  expect((await ages()).size - few).toBe(ENTRIES - 10);
  const reached = () =>
    Promise.all([web, db].map(({ v4 }) => portsReached(caller.guest, v4, [80, 9100])));
  expect(await reached()).toEqual([
    [80, 9100],
    [80, 9100],
  ]);

  await world.agent.host.reconcile();
  const dump = vi.spyOn(BridgeTools.prototype, 'dump');
  expect(await changesBy(() => replace([...LISTED.slice(1), `${web.v4}/32`]))).toEqual({
    deleted: [expect.stringContaining('172.16.0.0')],
    written: [expect.stringContaining(web.v4)],
  });
  const dumps = await Promise.all(dump.mock.results.map(({ value }) => value));
  dump.mockRestore();
  expect(Math.max(...dumps.map(({ length }) => length)), 'flows read').toBeLessThan(ENTRIES);
  expect(await reached()).toEqual([[], [80, 9100]]);
  expect(await portsReached(web.guest, db.v4, [80, 9100])).toEqual([9100]);

  const entry = [...(await ages()).keys()].find((flow) =>
    flow.includes(`nw_src=${web.v4} actions=load`),
  )!;
  const match = entry.replace(/^ cookie=\w+,/, '').replace(/actions=.*/, '');
  for (const tampering of [
    ['--strict', 'mod-flows', BRIDGE, `${match}actions=drop`],
    ['--strict', 'del-flows', BRIDGE, match],
    ['add-flow', BRIDGE, `cookie=0x7,${match}actions=drop`],
  ]) {
    await ofctl(...tampering);
    await world.agent.host.reconcile();
    expect([...(await ages()).keys()], tampering.join(' ')).toContain(entry);
  }
  expect(await portsReached(web.guest, db.v4, [80])).toEqual([]);

  const restart = async () => {
    await world.agent.stop();
    world.agent = await startAgent(world.lab, world.server.url, world.host.token, {
      stateDir: world.agent.stateDir,
    });
    await reaches('enforced', admin, 'operator_policy', policy.id);
  };
  const { deleted, written } = await changesBy(restart);
  expect([...deleted, ...written]).toEqual([]);

  const held = [...(await ages()).keys()].filter((flow) => flow.includes('reg6=0x8')).sort();
  await world.lab.restartSwitch();
  await eventually(async () => {
    await world.agent.host.reconcile();
    const restored = [...(await ages()).keys()].filter((flow) => flow.includes('reg6=0x8'));
    expect(restored.sort()).toEqual(held);
  });

  await deletePolicies(admin);
  await reaches('enforced', admin, 'security_group', group.id);
  expect([...(await ages()).keys()].filter((flow) => flow.includes('reg6=0x8'))).toEqual([]);
});

test('if the switch has no room for a list, the ports under it are shut until it has', async () => {
  const { lab, agent } = world;
  const list = await admin.create('address_group', { addresses: LISTED });
  const limit = [
    '--id=@table',
    'create',
    'Flow_Table',
    'flow_limit=1000',
    'overflow_policy=refuse',
  ];
  await lab.vsctl('--', ...limit, '--', 'set', 'Bridge', BRIDGE, 'flow_tables:10=@table');
  const listed = await world.member.create('security_group', { name: 'listed' });
  await admin.update('port', web.id, { security_groups: [group.id, listed.id] });
  await addPolicy(admin, [deny({ protocol: 'tcp', ...range(22) })]);
  const policy = await addPolicy(admin, [deny({ remote_address_group_id: list.id })], {
    security_group: 'listed',
  });
  await reaches('failed', admin, 'operator_policy', policy.id);
  expect(await portsReached(caller.guest, web.v4, [80])).toEqual([]);
  expect(await portsReached(caller.guest, db.v4, [22, 80]), 'under other rules').toEqual([80]);
  await lab.vsctl('clear', 'Bridge', BRIDGE, 'flow_tables');
  await agent.host.reconcile();
  await reaches('enforced', admin, 'operator_policy', policy.id);
  expect(await portsReached(caller.guest, web.v4, [80])).toEqual([80]);
});

test('metadata needs no rule, but a deny or a quarantine stops it', async () => {
  const { host } = world.agent;
  const { id } = await world.addHost({ security_groups: [] });
  await host.configureMetadata({
    listeners: [{ bridge: BRIDGE, address: '10.0.0.254', port: 80 }],
    requiresTokens: false,
  });
  const verdict = async () => {
    await reaches('enforced', admin, 'interface', id);
    const request = { direction: 'egress', protocol: 6, remoteIp: '10.0.0.254', port: 80 } as const;
    return (await host.trace({ origin: 'server', name: id }, request)).verdict;
  };
  await addPolicy(admin, [deny({ direction: 'egress', protocol: 'udp' })]);
  expect(await verdict()).toBe('allow');
  await admin.ok('PUT', quarantinePath(id), { reason: 'Test', allow: '10.0.0.254' });
  expect(await verdict()).toBe('drop');
  await admin.ok('DELETE', quarantinePath(id));
  await addPolicy(admin, [deny({ direction: 'egress', remote_ip_prefix: '10.0.0.254/32' })]);
  expect(await verdict()).toBe('drop');
});

test('an adopted TAP is bound by a policy and a quarantine', async () => {
  const { lab, member } = world;
  await lab.addBridge('br-old', { failMode: 'standalone' });
  const plug = (n: number) =>
    lab.addGuest({
      name: `old-${n}`,
      bridge: 'br-old',
      device: `vnet${n}`,
      interfaceId: `libvirt-${n}`,
      mac: `52:54:00:00:08:0${n}`,
      addresses: [`10.8.0.${n}/24`],
    });
  const [guest, neighbour, forensic] = await Promise.all([plug(1), plug(2), plug(3)]);
  const streams = openStreams(lab);
  await streams.open('clock', [{ guest: neighbour }, { guest: forensic }], ['10.8.0.3', 7000]);
  await streams.open('older', [{ guest: neighbour }, { guest }], ['10.8.0.1', 7001]);
  await addPolicy(admin, [deny({ protocol: 'tcp', ...range(22) })]);
  const ports = [
    {
      host: world.host.name,
      name: 'vnet1',
      mac_address: '52:54:00:00:08:01',
      ip_addresses: ['10.8.0.1'],
    },
  ];
  const body = {
    project_id: member.projectId,
    security_groups: [group.id],
    enforcement_mode: 'monitor',
    ports,
  };
  const {
    interfaces: [vm],
  } = await eventually(() => admin.ok('POST', ADOPTIONS, body));
  const reached = async () => {
    await isInForce(member, vm.id);
    return Promise.all(
      [neighbour, forensic].map((from) => portsReached(from, '10.8.0.1', [22, 443])),
    );
  };
  expect(await reached()).toEqual([[443], [443]]);

  // Only the guest speaks, so conntrack takes it for the caller until the agent has turned the connection.
  await eventually(async () =>
    expect(await lab.appctl('dpctl/dump-conntrack')).toMatch(/sport=7001.*labels=0x[89a-f]\w{7}\b/),
  );
  const carrying = async (rule: object) => {
    await addPolicy(admin, [deny({ protocol: 'udp', ...rule })]);
    await isInForce(member, vm.id);
    return streams.carrying('clock');
  };
  expect(await carrying({ direction: 'egress' })).toEqual(['clock', 'older']);
  expect(await carrying(range(7001))).toEqual(['clock']);

  await admin.ok('PUT', quarantinePath(vm.id), { reason: 'Test', allow: '10.8.0.3' });
  expect(await reached()).toEqual([[], [22, 443]]);
});

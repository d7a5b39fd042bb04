// Real packets on two chassis, neither with an agent.
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';

import { type Client, type Json, range } from '../support/client';
import {
  addPolicy,
  allow,
  changePolicy,
  deletePolicies,
  deny,
  pass,
  quarantinePath,
} from '../support/operator-policies';
import { pings, portsReached } from '../support/packets';
import { openStreams } from '../support/streams';
import { addHost, type Host, isInForce, reaches, startWorld, type World } from '../support/world';

const PORTS = [22, 80, 9100];
const tcp = (port: number, more = {}) => ({ protocol: 'tcp', ...range(port), ...more });
const from = ({ v4 }: Host) => ({ remote_ip_prefix: `${v4}/32` });
const OUT = { direction: 'egress' };

let world: World;
let admin: Client, member: Client;
let open: Json;
/** Both admit everything. */
let near: Host, far: Host;
const hosts: Host[] = [];

async function groupOf(rules: object[], attributes: object = {}) {
  const group = await member.create('security_group', attributes);
  for (const rule of rules) await member.addRule(group.id, { protocol: null, ...rule });
  return group;
}

async function add(attributes: object, chassis?: string) {
  const host = await world.addHost(attributes, chassis);
  hosts.push(host);
  return host;
}

async function enforced(...policies: Json[]) {
  for (const { id } of policies) await reaches('enforced', admin, 'operator_policy', id);
  for (const { id } of [near, far, ...hosts]) await isInForce(admin, id);
}

async function apply(rules: object[], attributes?: object) {
  const policy = await addPolicy(admin, rules, attributes);
  await enforced(policy);
  return policy;
}

const reached = (client: Host, server: Host) => portsReached(client.guest, server.v4, PORTS);

beforeAll(async () => {
  world = await startWorld({}, { secondChassis: true });
  ({ member } = world);
  admin = world.server.admin;
  open = await groupOf([{}, { ethertype: 'IPv6' }]);
  near = await world.addHost({ security_groups: [open.id] });
  far = await world.addHost({ security_groups: [open.id] }, 'hv2');
});
afterEach(async () => {
  await deletePolicies(admin);
  for (const { id, guest } of hosts.splice(0)) {
    await guest.remove();
    await admin.delete('port', id);
  }
});
afterAll(() => world?.stop());

test('the first rule decides, pass leaves it to the groups, and other projects are left alone', async () => {
  const server = await add({ security_groups: [(await groupOf([tcp(22), tcp(80)])).id] });
  const stranger = await admin.addAccount();
  await member.share('network', world.network.id, stranger.projectId);
  const bystander = await addHost(world.lab, admin, world.network.id, {
    project_id: stranger.projectId,
    port_security_enabled: false,
  });
  hosts.push(bystander);

  const everywhere = await apply([deny(tcp(22)), deny(tcp(80, from(far)))], { priority: 20 });
  expect([await reached(near, server), await reached(far, server)]).toEqual([[80], []]);
  const own = { priority: 10, project_id: member.projectId };
  await apply([allow(tcp(9100, from(far))), pass({ protocol: 'tcp', ...from(far) })], own);
  expect([await reached(near, server), await reached(far, server)]).toEqual([[80], PORTS]);
  expect(await reached(far, bystander)).toEqual([9100]);
  expect(await portsReached(near.guest, server.v6, PORTS)).toEqual([]);

  await enforced(await changePolicy(admin, everywhere, { priority: 5 }));
  expect(await reached(far, server)).toEqual([9100]);
  await deletePolicies(admin);
  await enforced();
  expect([await reached(far, server), await reached(far, bystander)]).toEqual([[22, 80], PORTS]);
});

describe.each([
  ['port security off', async () => ({ port_security_enabled: false, security_groups: [] })],
  ['monitor mode', async () => ({ enforcement_mode: 'monitor' })],
  [
    'a stateless group',
    async () => ({ security_groups: [(await groupOf([{}], { stateful: false })).id] }),
  ],
])('with %s', (_, escape) => {
  test('a member does not get out from under a deny', async () => {
    const server = await add({ security_groups: [open.id] });
    await apply([deny(tcp(22)), deny(tcp(80, OUT))]);
    await member.update('port', server.id, await escape());
    const later = await add({ security_groups: [open.id] }, 'hv2');
    await member.update('port', later.id, await escape());
    await enforced();

    for (const each of [server, later]) {
      for (const peer of [near, far]) expect(await reached(peer, each)).toEqual([9100]);
    }
    await deletePolicies(admin);
    await apply([deny(tcp(80, { ...OUT, ...from(far) }))]);
    expect([await reached(server, far), await reached(server, near)]).toEqual([[22, 9100], PORTS]);
  });

  test('an allow gets its replies past a deny of all else, and the guest keeps its lease', async () => {
    const server = await add({ security_groups: [open.id] });
    await member.update('port', server.id, await escape());
    const toServer = allow({ ...OUT, ...from(server) });
    await apply([toServer, allow(tcp(9100)), allow({ protocol: 'icmp' }), deny(), deny(OUT)]);
    for (const peer of [near, far]) {
      expect(await reached(peer, server)).toEqual([9100]);
      expect(await pings(peer.guest, server.v4)).toBe(true);
      expect(await reached(server, peer)).toEqual([]);
    }
    await server.guest.listen({ tcp: [9100] });
    expect(await (await far.guest.connect(server.v4, 9100)).echoes()).toBe(true);
    expect(await server.guest.requestDhcp()).toMatchObject({ address: server.v4 });
  });
});

test('a stateless group that admits a request one way does not break what an operator allows', async () => {
  const group = await groupOf([tcp(9100)], { stateful: false });
  for (const { id } of group.security_group_rules) await member.delete('security_group_rule', id);
  const server = await add({ security_groups: [group.id] });
  await server.guest.listen({ udp: [161] });
  expect(await reached(far, server)).toEqual([]);
  await apply([allow(tcp(9100)), allow({ protocol: 'udp', ...range(161) })]);
  for (const peer of [near, far]) {
    expect(await reached(peer, server)).toEqual([9100]);
    expect(await portsReached(peer.guest, server.v4, [161, 162], { protocol: 'udp' })).toEqual([
      161,
    ]);
  }
  const calling = `import socket; socket.create_connection(("${far.v4}", 80), 1, ("", 9100))`;
  await expect(server.guest.run('python3', '-c', calling)).rejects.toThrow(/timed out/);
});

test("an allow admits the answer to a stateless rule's ping, which conntrack never saw", async () => {
  const caller = await add({ security_groups: [(await groupOf([], { stateful: false })).id] });
  const called = await add({ security_groups: [open.id] });
  expect(await pings(caller.guest, called.v4)).toBe(false);
  await apply([allow({ protocol: 'icmp', port_range_min: 0 })]);
  expect(await pings(caller.guest, called.v4)).toBe(true);
});

test('fragments do not slip past a deny of a port', async () => {
  const server = await add({ security_groups: [open.id] });
  await server.guest.listen({ udp: [5000] });
  const script = `
import socket
client = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
client.settimeout(1)
for _ in range(3):
    client.sendto(bytes(2900), ("${server.v4}", 5000))
    try:
        print(len(client.recv(4000)))
        break
    except TimeoutError:
        pass
`;
  expect(await pings(near.guest, server.v4)).toBe(true);
  expect(await near.guest.run('python3', '-c', script)).toBe('2900');
  await apply([deny({ protocol: 'udp', ...range(5000) })]);
  expect(await pings(near.guest, server.v4)).toBe(true);
  expect(await near.guest.run('python3', '-c', script)).toBe('');
});

test('a policy for a group follows its members, and a block list its entries', async () => {
  const web = await groupOf([{}], { name: 'web' });
  const server = await add({ security_groups: [open.id] });
  const list = await admin.create('address_group', { addresses: [`${near.v4}/32`] });
  await addPolicy(admin, [deny({ remote_address_group_id: list.id })], { security_group: 'web' });
  await enforced();
  expect(await reached(near, server)).toEqual(PORTS);

  await member.update('port', server.id, { security_groups: [web.id] });
  await enforced();
  expect([await reached(near, server), await reached(far, server)]).toEqual([[], PORTS]);
  await admin.ok('PUT', `/v2.0/address-groups/${list.id}/add_addresses`, {
    addresses: [`${far.v4}/32`],
  });
  await reaches('enforced', admin, 'address_group', list.id);
  expect([await reached(far, server), await reached(far, near)]).toEqual([[], PORTS]);
});

test('a policy is not enforced while a chassis has not confirmed it, nor while its ACL is altered', async () => {
  await world.lab.hypervisor('hv2').pauseDaemon('controller');
  const policy = await addPolicy(admin, [deny(tcp(22))]);
  try {
    await expect
      .poll(() => admin.status('operator_policy', policy.id))
      .toMatchObject({ state: 'applied', lagging: ['hv2'] });
    expect(await admin.status('interface', far.id)).toMatchObject({ state: 'applied' });
  } finally {
    await world.lab.hypervisor('hv2').resumeDaemon('controller');
  }
  await enforced(policy);

  const label = `external_ids:"portcullis:operator_rule_id"="${policy.rules[0].id}"`;
  const acl = await world.lab.nbctl('--bare', '--columns=_uuid', 'find', 'ACL', label);
  await world.lab.nbctl('set', 'ACL', acl, 'action=allow');
  await expect.poll(() => world.lab.nbctl('get', 'ACL', acl, 'action')).toBe('drop');
  await enforced(policy);
  expect(await reached(near, far)).toEqual([80, 9100]);

  await world.lab.hypervisor('hv2').pauseDaemon('controller');
  await deletePolicies(admin);
  await expect
    .poll(() => admin.status('interface', far.id))
    .toMatchObject({ state: 'applied', lagging: ['hv2'] });
  await world.lab.hypervisor('hv2').resumeDaemon('controller');
});

describe.each([
  ['in a group', async () => ({ security_groups: [open.id] })],
  ['with port security off', async () => ({ port_security_enabled: false })],
])('open connections of an interface %s', (_, settings) => {
  async function startStreams() {
    const [server, friend] = [
      await add(await settings()),
      await add({ security_groups: [open.id] }, 'hv2'),
    ];
    const [left, right] = [
      await add({ security_groups: [open.id] }),
      await add({ security_groups: [open.id] }, 'hv2'),
    ];
    const streams = openStreams(world.lab);
    await streams.open('clock', [left, right], [right.v4, 7000]);
    await streams.open('friend', [friend, server], [server.v4, 5001]);
    for (const [name, peer] of Object.entries({ left, right })) {
      for (const protocol of ['udp', 'tcp'] as const) {
        await streams.open(`${protocol} from ${name}`, [peer, server], [server.v4, 5000], {
          protocol,
        });
        await streams.open(`${protocol} to ${name}`, [server, peer], [peer.v4, 6000], { protocol });
      }
    }
    const carrying = () => enforced().then(() => streams.carrying('clock'));
    expect(await carrying()).toHaveLength(10);
    return { server, friend, left, right, carrying };
  }

  test('are cut by a new deny, and only those that it forbids', async () => {
    const { left, right, carrying } = await startStreams();
    const port = (protocol: string, number: number, more: object) => ({
      protocol,
      ...range(number),
      ...more,
    });
    await apply([
      allow({ ...OUT, ...from(right) }),
      deny(port('udp', 5000, {})),
      deny(port('tcp', 5000, from(right))),
    ]);
    expect(await carrying()).toEqual([
      'clock',
      'friend',
      'udp to left',
      'tcp from left',
      'tcp to left',
      'udp to right',
      'tcp to right',
    ]);
    await apply([deny({ ...OUT, ...from(left) })]);
    expect(await carrying()).toEqual([
      'clock',
      'friend',
      'tcp from left',
      'udp to right',
      'tcp to right',
    ]);
  });

  test('are cut by a quarantine, but for those of the forensic source, until it is lifted', async () => {
    const { server, friend, left, right, carrying } = await startStreams();
    const path = quarantinePath(server.id);
    await admin.ok('PUT', path, { reason: 'It scans its neighbours', allow: friend.v4 });
    expect(await carrying()).toEqual(['clock', 'friend']);
    expect(await reached(friend, server)).toEqual(PORTS);
    for (const peer of [left, right]) expect(await reached(peer, server)).toEqual([]);
    for (const peer of [left, friend]) expect(await reached(server, peer)).toEqual([]);
    expect(await server.guest.requestDhcp()).toBeNull();

    await admin.ok('PUT', path, { reason: 'It scans its neighbours' });
    expect(await carrying()).toEqual(['clock']);
    expect(await reached(friend, server)).toEqual([]);

    await admin.ok('DELETE', path);
    await enforced();
    for (const peer of [left, right])
      expect([await reached(peer, server), await reached(server, peer)]).toEqual([PORTS, PORTS]);
  });
});

test("a quarantined interface's addresses leave the groups that others trust", async () => {
  const trusted = await groupOf([]);
  const suspect = await add({ security_groups: [trusted.id] });
  const server = await add({
    security_groups: [(await groupOf([{ remote_group_id: trusted.id }])).id],
  });

  const listed = () =>
    world.lab.nbctl(
      '--bare',
      '--columns=addresses',
      'find',
      'Address_Set',
      `name=sg_${trusted.id.replaceAll('-', '_')}_ip4`,
    );
  expect([await reached(suspect, server), await reached(far, server), await listed()]).toEqual([
    PORTS,
    [],
    suspect.v4,
  ]);

  await admin.ok('PUT', quarantinePath(suspect.id), { reason: 'Stolen keys', allow: far.v4 });
  await enforced();
  expect([await reached(suspect, server), await listed()]).toEqual([[], '']);
  await admin.ok('DELETE', quarantinePath(suspect.id));
  await enforced();
  expect([await reached(suspect, server), await listed()]).toEqual([PORTS, suspect.v4]);
});

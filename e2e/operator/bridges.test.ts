import { afterEach, beforeAll, expect, test } from 'vitest';

import { fragmentedUdp, newMark, tagged, TCP_FLAGS, tcpSegment, udp } from '../flows/frames';
import { arrives, type Station } from '../flows/support';
import { type Client, type Json, range } from '../support/client';
import { eventually, type OvsWorld, startOvsWorld } from '../support/hosts';
import {
  addPolicy,
  allow,
  deletePolicies,
  deny,
  pass,
  quarantinePath,
} from '../support/operator-policies';
import { pings, portsReached } from '../support/packets';
import { openStreams } from '../support/streams';
import { type Host, isInForce, reaches } from '../support/world';

const KINDS = ['stateful', 'stateless', 'monitored', 'unfiltered'] as const;
const EGRESS = { direction: 'egress' };

let world: OvsWorld;
let admin: Client;
let member: Client;
let guests: Record<(typeof KINDS)[number], Host>;
/** In another project, so that no policy here binds them. */
let [peer, forensic]: Host[] = [];
let [openGroup, peerGroup]: Json[] = [];

const tcp = (entry: number | [number, number]) => ({ protocol: 'tcp', ...range(entry) });
const udpTo = (port: number) => ({ protocol: 'udp', ...range(port) });
const at = (last: number) => ({
  fixed_ips: [`10.0.0.${last}`, `fd00::${last}`].map((ip_address) => ({ ip_address })),
});
const end = ({ v4 }: Station, port?: number) => ({ ...v4, port });

async function station({ guest, v4, v6 }: Host): Promise<Station> {
  const { mac } = guest;
  return { guest, wire: await guest.openWire(), v4: { mac, ip: v4 }, v6: { mac, ip: v6 } };
}

async function enforce(rules: object[]) {
  const policy = await addPolicy(admin, rules, { project_id: member.projectId });
  await reaches('enforced', admin, 'operator_policy', policy.id);
  return policy;
}

async function settled() {
  for (const { id } of Object.values(guests)) await isInForce(admin, id);
}

async function expectOfEach(
  look: (guest: Host) => Promise<unknown>,
  expected: unknown,
  but: object = {},
) {
  const found = await Promise.all(KINDS.map(async (kind) => [kind, await look(guests[kind])]));
  expect(Object.fromEntries(found)).toEqual({
    ...Object.fromEntries(KINDS.map((kind) => [kind, expected])),
    ...but,
  });
}

async function admittingAll(owner: Client, stateful = true) {
  const group = await owner.create('security_group', { stateful });
  for (const ethertype of ['IPv4', 'IPv6'])
    await owner.addRule(group.id, { ethertype, protocol: null });
  return group;
}

beforeAll(async () => {
  world = await startOvsWorld();
  ({ member } = world);
  ({ admin } = world.server);
  const other = await admin.addAccount();
  await member.share('network', world.network.id, other.projectId);
  [openGroup, peerGroup] = [await admittingAll(member), await admittingAll(other)];
  const stateless = await admittingAll(member, false);
  const own = (last: number, attributes: object) => world.addHost({ ...at(last), ...attributes });
  guests = {
    stateful: await own(11, { security_groups: [openGroup.id] }),
    stateless: await own(12, { security_groups: [stateless.id] }),
    monitored: await own(13, { security_groups: [] }),
    unfiltered: await own(14, { security_groups: [], port_security_enabled: false }),
  };
  await admin.update('port', guests.monitored.id, { enforcement_mode: 'monitor' });
  const foreign = { project_id: other.projectId, security_groups: [peerGroup.id] };
  [peer, forensic] = [await own(20, foreign), await own(21, foreign)];
  await settled();
  return () => world.stop();
});

afterEach(async () => {
  await deletePolicies(admin);
  for (const { id } of Object.values(guests)) await admin.ok('DELETE', quarantinePath(id));
  await settled();
});

test('a deny holds in monitor mode, in stateless groups and with port security off, and on a later interface', async () => {
  await enforce([
    deny(tcp(22)),
    deny({ ...tcp(22), ethertype: 'IPv6' }),
    deny({ ...EGRESS, ...udpTo(53) }),
  ]);
  await expectOfEach(({ v4 }) => portsReached(peer.guest, v4, [22, 80]), [80]);
  await expectOfEach(({ v6 }) => portsReached(peer.guest, v6, [22, 80]), [80]);
  await expectOfEach(
    ({ guest }) => portsReached(guest, peer.v4, [53, 54], { protocol: 'udp' }),
    [54],
  );
  await expectOfEach(({ guest }) => portsReached(guest, peer.v4, [22]), [22]);
  const later = await world.addHost({ ...at(15), security_groups: [openGroup.id] });
  expect(await portsReached(peer.guest, later.v4, [22, 80])).toEqual([80]);

  for (const { id } of Object.values(guests)) {
    for (const [direction, protocol, port, verdict] of [
      ['ingress', 'tcp', 22, 'drop'],
      ['ingress', 'tcp', 80, 'allow'],
      ['egress', 'udp', 53, 'drop'],
      ['egress', 'udp', 54, 'allow'],
    ]) {
      const { checks } = await admin.ok('POST', '/api/v1/explain', {
        port_id: id,
        direction,
        protocol,
        port,
        remote_ip: '10.0.7.7',
      });
      expect(checks[0].switch, `${id} ${direction} ${port}`).toMatchObject({ verdict });
    }
  }
  await eventually(async () => {
    const { traffic } = await admin.ok(
      'GET',
      `/api/v1/traffic?interface_id=${guests.monitored.id}`,
    );
    expect(traffic).toContainEqual(
      expect.objectContaining({ direction: 'ingress', port: 22, verdict: 'dropped' }),
    );
  });

  await deletePolicies(admin);
  await settled();
  await expectOfEach(({ v4 }) => portsReached(peer.guest, v4, [22, 80]), [22, 80]);
});

test('rules are tried in order, and a pass leaves it to the groups', async () => {
  const closed = await world.addHost({ ...at(16), security_groups: [] });
  const friends = await admin.create('address_group', { addresses: [`${peer.v4}/32`] });
  const fromFriends = { remote_address_group_id: friends.id };
  // More changes of action than one lookup has priorities for.
  const filler = Array.from({ length: 45 }, (_, at) => [allow, deny][at % 2](tcp(2000 + at)));
  await enforce([
    deny(tcp(21)),
    ...filler,
    allow({ ...tcp([20, 22]), ...fromFriends }),
    pass(tcp(80)),
  ]);
  await enforce([allow(tcp([80, 81])), deny(), deny(EGRESS)]);
  const ports = [20, 21, 22, 80, 81, 82, 2043, 2044];
  await expectOfEach(({ v4 }) => portsReached(peer.guest, v4, ports), [20, 22, 80, 81, 2044], {
    // What its own rule admits is not tracked, so the egress deny stops the replies.
    stateless: [20, 22, 81, 2044],
  });
  expect(await portsReached(peer.guest, closed.v4, ports)).toEqual([20, 22, 81, 2044]);
  expect(await portsReached(forensic.guest, closed.v4, ports)).toEqual([81, 2044]);
  await expectOfEach(({ guest }) => portsReached(guest, peer.v4, [80]), []);
});

test('replies pass a deny in their own direction, but on a stateless interface only those that headers tell', async () => {
  await enforce([
    allow({ protocol: 'icmp', port_range_min: 8 }),
    allow(udpTo(161)),
    allow(tcp(9100)),
    deny(EGRESS),
  ]);
  await expectOfEach(({ v4 }) => pings(peer.guest, v4), true);
  await expectOfEach(({ v4 }) => portsReached(peer.guest, v4, [161], { protocol: 'udp' }), [161], {
    stateless: [],
  });
  await expectOfEach(({ guest }) => pings(guest, peer.v4), false);
  for (const { guest, v4 } of Object.values(guests)) {
    await guest.listen({ tcp: [9100] });
    const connection = await peer.guest.connect(v4, 9100);
    expect(await connection.echoes(), v4).toBe(true);
    await connection.close();
  }
  const [from, to] = [await station(guests.stateless), await station(peer)];
  const opening = (mark: Buffer) => [
    tcpSegment(end(from, 9100), end(to, 40_000), [TCP_FLAGS.syn, 1, 0], mark),
  ];
  expect(await arrives(world.lab, from, to, opening)).toBe(false);
});

test("an allow admits the answer to a stateless rule's ping, which conntrack never saw", async () => {
  const group = await world.member.create('security_group', { stateful: false });
  const caller = await world.addHost({ ...at(66), security_groups: [group.id] });
  expect(await pings(caller.guest, peer.v4)).toBe(false);
  await enforce([allow({ protocol: 'icmp', port_range_min: 0 })]);
  expect(await pings(caller.guest, peer.v4)).toBe(true);
});

test('neither fragments nor tags get past a deny with ports', async () => {
  await enforce([deny(udpTo(53)), deny({ ...EGRESS, ...udpTo(53) })]);
  const far = await station(peer);
  for (const kind of KINDS) {
    const near = await station(guests[kind]);
    const passing = (port: number) =>
      Promise.all([
        arrives(world.lab, far, near, (mark) => fragmentedUdp(end(far), end(near, port), mark)),
        arrives(world.lab, near, far, (mark) => fragmentedUdp(end(near), end(far, port), mark)),
      ]);
    expect([kind, await passing(53), await passing(54)]).toEqual([
      kind,
      [false, false],
      [true, true],
    ]);
    const hidden = (mark: Buffer) => [tagged(tagged(udp(end(near), end(far, 53), mark), 0), 0)];
    expect(await arrives(world.lab, near, far, hidden)).toBe(false);
  }
});

test('with port security off, other addresses and MACs still pass, and are judged', async () => {
  await enforce([deny(udpTo(53))]);
  const near = await station(guests.unfiltered);
  const far = await station(peer);
  const nested = { mac: '02:00:00:00:aa:01', ip: '10.0.0.99' };
  expect(await arrives(world.lab, near, far, (mark) => [udp(nested, end(far), mark)])).toBe(true);
  const posing = { ...nested, mac: guests.stateful.guest.mac };
  expect(await arrives(world.lab, near, far, (mark) => [udp(posing, end(far), mark)])).toBe(false);

  await enforce([deny(udpTo(55))]);
  const router = await world.addHost({
    ...at(22),
    project_id: peer.port.project_id,
    security_groups: [],
    port_security_enabled: false,
  });
  const outside = await station(router);
  await near.wire.send([udp(nested, end(outside), newMark())]);
  const reached = (port: number) =>
    arrives(world.lab, outside, near, (mark) => [udp(end(outside), { ...nested, port }, mark)]);
  expect([await reached(53), await reached(54)]).toEqual([false, true]);
});

test('a new deny and a quarantine cut open connections, and no others', async () => {
  const streams = openStreams(world.lab);
  const named = (...suffixes: string[]) =>
    KINDS.flatMap((kind) => suffixes.map((suffix) => `${kind} ${suffix}`));
  const carrying = async () =>
    (await streams.carrying('clock')).filter((name) => name !== 'clock').sort();
  await streams.open('clock', [peer, forensic], [forensic.v4, 7000]);
  // Only under a policy is an interface with port security off tracked.
  await streams.open('untracked', [peer, guests.unfiltered], [guests.unfiltered.v4, 7001], {
    protocol: 'tcp',
  });
  await enforce([deny(tcp(7001))]);
  for (const kind of KINDS) {
    const host = guests[kind];
    await streams.open(`${kind} in tcp`, [peer, host], [host.v4, 7002], { protocol: 'tcp' });
    await streams.open(`${kind} in udp`, [peer, host], [host.v4, 7002]);
    await streams.open(`${kind} out tcp`, [host, peer], [peer.v4, 7003], { protocol: 'tcp' });
    await streams.open(`${kind} out udp`, [host, peer], [peer.v4, 7003]);
    await streams.open(`${kind} kept tcp`, [peer, host], [host.v4, 7004], { protocol: 'tcp' });
    await streams.open(`${kind} kept udp`, [peer, host], [host.v4, 7004]);
    await streams.open(`${kind} call`, [host, forensic], [forensic.v4, 7005]);
  }
  await enforce([
    deny(tcp(7002)),
    deny(udpTo(7002)),
    deny({ ...EGRESS, ...tcp(7003) }),
    deny({ ...EGRESS, ...udpTo(7003) }),
  ]);
  const isStateless = (name: string) => /^stateless (in|out)/.test(name);
  expect((await carrying()).filter((name) => !isStateless(name))).toEqual(
    named('kept tcp', 'kept udp', 'call').sort(),
  );

  for (const { id } of Object.values(guests))
    await admin.ok('PUT', quarantinePath(id), { reason: 'Test', allow: '10.0.0.30' });
  await settled();
  expect(await carrying()).toEqual([]);
});

test('a quarantine admits its forensic source alone, and lifting it restores all', async () => {
  const trusting = await member.create('security_group');
  await member.addRule(trusting.id, { ...range(80), remote_group_id: openGroup.id });
  const server = await world.addHost({ ...at(17), security_groups: [trusting.id] });
  const trusted = async () => {
    await reaches('enforced', member, 'security_group', trusting.id);
    return JSON.stringify(
      (await world.server.runtime.enforcement.agents.sent([server.id])).get(server.id),
    ).includes(guests.stateful.v4);
  };
  expect(await trusted()).toBe(true);
  const quarantine = async (terms: object) => {
    for (const { id } of Object.values(guests))
      await admin.ok('PUT', quarantinePath(id), { reason: 'Test', ...terms });
    await settled();
  };

  await quarantine({ allow: [forensic.v4, forensic.v6] });
  expect(await trusted()).toBe(false);
  for (const { guest } of [forensic, ...Object.values(guests)])
    await guest.run('ip', 'neighbour', 'flush', 'all');
  await expectOfEach(({ v4 }) => portsReached(forensic.guest, v4, [22]), [22]);
  await expectOfEach(({ v6 }) => portsReached(forensic.guest, v6, [53], { protocol: 'udp' }), [53]);
  await expectOfEach(({ v4 }) => portsReached(peer.guest, v4, [22]), []);
  await expectOfEach(({ guest }) => portsReached(guest, forensic.v4, [22]), []);
  const dhcpServer = await world.addHost({
    ...at(23),
    project_id: peer.port.project_id,
    security_groups: [],
    port_security_enabled: false,
  });
  const far = await station(dhcpServer);
  await expectOfEach(
    async (host) => {
      const near = await station(host);
      const request = await arrives(world.lab, near, far, (mark) =>
        udp(end(near, 68), end(far, 67), mark),
      );
      return [
        request,
        await arrives(world.lab, far, near, (mark) => udp(end(far, 67), end(near, 68), mark)),
      ];
    },
    [false, false],
  );

  await quarantine({});
  await expectOfEach(({ v4 }) => portsReached(forensic.guest, v4, [22]), []);
  for (const { id } of Object.values(guests)) await admin.ok('DELETE', quarantinePath(id));
  await settled();
  await expectOfEach(({ v4 }) => portsReached(peer.guest, v4, [22]), [22]);
  expect(await portsReached(guests.stateful.guest, server.v4, [80])).toEqual([80]);
});

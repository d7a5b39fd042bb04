// Operator rules where conntrack's word on a connection is missing, or is not to be trusted.
import { afterEach, beforeAll, expect, test, vi } from 'vitest';

import { type End, protocolZero, udp } from '../flows/frames';
import { arrives, type Station } from '../flows/support';
import { type Client, range } from '../support/client';
import { type OvsWorld, startOvsWorld } from '../support/hosts';
import {
  addPolicy,
  allow,
  deletePolicies,
  deny,
  quarantinePath,
} from '../support/operator-policies';
import { openStreams } from '../support/streams';
import { type Host, isInForce } from '../support/world';

type Guest = Host & { station: Station };

const EGRESS = { direction: 'egress' };

let world: OvsWorld;
let admin: Client;
/** The last two are in another project, so that no policy here binds them. */
let [pinned, unpinned, peer, forensic]: Guest[] = [];

const udpTo = (port: number) => ({ protocol: 'udp', ...range(port) });
const end = ({ station }: Guest, port?: number): End => ({ ...station.v4, port });
const sends = (from: Guest, to: Guest, ends: [End, End], build = udp) =>
  arrives(world.lab, from.station, to.station, (mark) => build(...ends, mark));

async function settled() {
  for (const { id } of [pinned, unpinned]) await isInForce(admin, id);
}

async function enforce(rules: object[]) {
  await addPolicy(admin, rules, { project_id: world.member.projectId });
  await settled();
}

beforeAll(async () => {
  world = await startOvsWorld();
  ({ admin } = world.server);
  const { member } = world;
  const other = await admin.addAccount();
  await member.share('network', world.network.id, other.projectId);
  const group = await member.create('security_group');
  await member.addRule(group.id, { protocol: null });
  const add = async (last: number, attributes: object): Promise<Guest> => {
    const ip = `10.0.0.${last}`;
    const host = await world.addHost({ fixed_ips: [{ ip_address: ip }], ...attributes });
    const { guest } = host;
    const own = { mac: guest.mac, ip };
    return { ...host, station: { guest, wire: await guest.openWire(), v4: own, v6: own } };
  };
  const off = { security_groups: [], port_security_enabled: false };
  pinned = await add(11, {
    security_groups: [group.id],
    allowed_address_pairs: [{ ip_address: '203.0.113.0/24' }],
  });
  unpinned = await add(12, off);
  peer = await add(20, { ...off, project_id: other.projectId });
  forensic = await add(21, { ...off, project_id: other.projectId });
  return () => world.stop();
});

afterEach(async () => {
  vi.useRealTimers();
  await deletePolicies(admin);
  await admin.ok('DELETE', quarantinePath(unpinned.id));
  await settled();
  await world.lab.appctl('dpctl/flush-conntrack');
});

test('a rule for protocol 0 is about no other, and a denied address is denied that protocol too', async () => {
  const list = await admin.create('address_group', { addresses: [`${forensic.v4}/32`] });
  await enforce([
    deny({ remote_address_group_id: list.id }),
    allow({ protocol: '0', remote_ip_prefix: '10.0.0.0/24' }),
    allow({ protocol: '0' }),
    deny(),
    deny(EGRESS),
  ]);
  for (const guest of [pinned, unpinned]) {
    expect({
      udp: await sends(peer, guest, [end(peer), end(guest)]),
      request: await sends(peer, guest, [end(peer), end(guest)], protocolZero),
      reply: await sends(guest, peer, [end(guest), end(peer)], protocolZero),
      listed: await sends(forensic, guest, [end(forensic), end(guest)], protocolZero),
    }).toEqual({ udp: false, request: true, reply: true, listed: false });
  }
});

test('a guest cannot make up the request that its packets would answer', async () => {
  const hostile = { ...end(peer, 53), ip: '203.0.113.9' };
  const forge = (guest: Guest, port: number) =>
    sends(guest, peer, [
      { ...hostile, mac: guest.guest.mac },
      { ...end(guest, port), mac: hostile.mac },
    ]);
  await forge(pinned, 40_000);
  await enforce([deny({ ...EGRESS, remote_ip_prefix: '203.0.113.0/24' })]);
  expect(await sends(pinned, peer, [end(pinned, 40_000), hostile]), 'made up before').toBe(false);

  for (const guest of [pinned, unpinned]) {
    await forge(guest, 40_001);
    expect(await sends(guest, peer, [end(guest, 40_001), hostile])).toBe(false);
    // As a router would send it back.
    await sends(peer, guest, [hostile, end(guest, 40_001)]);
    expect(await sends(guest, peer, [end(guest, 40_001), hostile])).toBe(false);

    await sends(peer, guest, [{ ...hostile, port: 40_002 }, end(guest, 53)]);
    expect(await sends(guest, peer, [end(guest, 53), { ...hostile, port: 40_002 }])).toBe(true);
  }
});

test('a guest that routes a connection back out of its port passes the replies', async () => {
  await enforce([deny({ ...EGRESS, remote_ip_prefix: `${peer.v4}/32` })]);
  const hop = (from: Guest, to: Guest, source: End, destination: End) =>
    sends(from, to, [
      { ...source, mac: from.guest.mac },
      { ...destination, mac: to.guest.mac },
    ]);
  const [client, server] = [end(peer, 40_000), end(forensic, 53)];
  expect([
    await hop(peer, unpinned, client, server),
    await hop(unpinned, forensic, client, server),
    await hop(forensic, unpinned, server, client),
    await hop(unpinned, peer, server, client),
  ]).toEqual([true, true, true, true]);
});

test('with port security off, a deny cuts a UDP stream that is older than the first policy', async () => {
  const streams = openStreams(world.lab);
  await streams.open('clock', [peer, forensic], [forensic.v4, 7000]);
  for (const port of [7001, 7002, 7003]) {
    await streams.open(`in ${port}`, [peer, unpinned], [unpinned.v4, port]);
    await streams.open(`out ${port}`, [unpinned, peer], [peer.v4, port]);
  }
  const denying = (port: number) =>
    enforce([deny(udpTo(port)), deny({ ...EGRESS, ...udpTo(port) })]);
  await denying(7001);
  expect(await streams.carrying('clock')).toEqual([
    'clock',
    ...['in 7002', 'out 7002', 'in 7003', 'out 7003'],
  ]);

  const { placements } = await world.agent.host.compare();
  expect(placements.filter(({ state }) => state === 'failed')).toEqual([]);

  // Later on, whoever speaks first is the caller again.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 61_000, shouldAdvanceTime: true });
  await world.agent.host.reconcile();
  vi.useRealTimers();
  expect(await sends(unpinned, forensic, [end(unpinned, 7001), end(forensic, 40_000)])).toBe(true);
  await denying(7002);
  expect(await streams.carrying('clock')).toEqual(['clock', 'in 7003', 'out 7003']);
});

test('so does a quarantine, even with its forensic source', async () => {
  const streams = openStreams(world.lab);
  await streams.open('clock', [peer, forensic], [forensic.v4, 7100]);
  await streams.open('in', [peer, unpinned], [unpinned.v4, 7101]);
  await streams.open('out', [unpinned, peer], [peer.v4, 7102]);
  await streams.open('call', [unpinned, forensic], [forensic.v4, 7103]);
  await admin.ok('PUT', quarantinePath(unpinned.id), { reason: 'Test', allow: forensic.v4 });
  await settled();
  await streams.open('examined', [forensic, unpinned], [unpinned.v4, 7104]);
  expect(await streams.carrying('clock')).toEqual(['clock', 'examined']);
});

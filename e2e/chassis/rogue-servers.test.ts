import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { linkLocalOf } from '@/lib/policy/mac';
import { formatAddress } from '@/lib/policy/prefix';

import { ADOPTIONS } from '../adoption/support';
import { BROADCAST, type End, fragmentedUdp, icmpv6, newMark, udp } from '../flows/frames';
import { outcome } from '../support/client';
import { eventually } from '../support/hosts';
import { reaches } from '../support/world';
import {
  addGroup,
  type Build,
  delivered,
  type Peer,
  type Place,
  plugPeer,
  type Stage,
  startStage,
} from './stage';

const ALL_HOSTS = { mac: BROADCAST, ip: '255.255.255.255' };
const ALL_NODES = { mac: '33:33:00:00:00:01', ip: 'ff02::1' };
const ALL_ROUTERS = { mac: '33:33:00:00:00:02', ip: 'ff02::2' };
const DHCPV6_SERVERS = { mac: '33:33:00:01:00:02', ip: 'ff02::1:2' };

let stage: Stage;
let open: string;

const on = (end: End, port: number) => ({ ...end, port });
const linkLocal = ({ 4: { mac } }: Peer) => ({ mac, ip: formatAddress(linkLocalOf(mac)) });
const advertisement = (from: Peer): Record<string, Build> => ({
  advertisement: (mark) => icmpv6(linkLocal(from), ALL_NODES, 134, mark),
});

function replies(from: Peer, to: Peer, build: typeof udp | typeof fragmentedUdp = udp) {
  return {
    broadcast: (mark) => build(on(from[4], 67), on(ALL_HOSTS, 68), mark),
    'link-local': (mark) => build(on(linkLocal(from), 547), on(linkLocal(to), 546), mark),
    multicast: (mark) => build(on(linkLocal(from), 547), on(ALL_NODES, 546), mark),
    unicast: (mark) => build(on(from[4], 67), on(to[4], 68), mark),
    'unicast v6': (mark) => build(on(from[6], 547), on(to[6], 546), mark),
  } satisfies Record<string, Build>;
}

const ordinary = (from: Peer, to: Peer): Record<string, Build> => ({
  whole: (mark) => udp(from[4], on(to[4], 68), mark),
  fragmented: (mark) => fragmentedUdp(from[4], to[4], mark),
  'fragmented v6': (mark) => fragmentedUdp(from[6], to[6], mark),
  'routed multicast': (mark) =>
    fragmentedUdp(from[4], { mac: '01:00:5e:01:01:01', ip: '239.1.1.1' }, mark),
});

const send = (from: Peer, to: Peer, cases: Record<string, Build>) =>
  delivered(stage.lab, from, to, cases);

function explainAdvertisement({ id }: Peer) {
  const packet = { protocol: 'ipv6-icmp', icmp_type: 134, icmp_code: 0, remote_ip: 'ff02::1' };
  const question = { port_id: id, direction: 'egress', ...packet };
  return stage.member.ok('POST', '/api/v1/explain', question);
}

async function setGuard({ id }: Peer, dhcp_ra_guard: boolean) {
  await stage.admin.update('port', id, { dhcp_ra_guard });
  await reaches('enforced', stage.member, 'interface', id);
}

beforeAll(async () => {
  stage = await startStage();
  open = await addGroup(stage.member);
  for (const ethertype of ['IPv4', 'IPv6']) {
    await stage.member.addRule(open, { protocol: null, ethertype });
  }
});
afterAll(() => stage?.stop());

describe('on OVN with no agent', () => {
  let rogue: Peer;
  let victim: Peer;

  beforeAll(async () => {
    rogue = await stage.addPeer('lab', { security_groups: [open] });
    victim = await stage.addPeer('hv2', { security_groups: [open] });
  });

  test('DHCP replies are dropped, and all else that the rules admit passes', async () => {
    expect(await send(rogue, victim, replies(rogue, victim))).toEqual([]);
    const { broadcast, multicast, 'link-local': local } = replies(rogue, victim, fragmentedUdp);
    expect(await send(rogue, victim, { broadcast, multicast, local })).toEqual([]);
    const cases = ordinary(rogue, victim);
    expect(await send(rogue, victim, cases)).toEqual(Object.keys(cases));
  });

  test('a request does not open the way for a reply', async () => {
    const request: Build = (mark) => udp(on(victim[4], 68), on(rogue[4], 67), mark);
    expect(await send(victim, rogue, { request })).toEqual(['request']);
    expect(await send(rogue, victim, replies(rogue, victim))).toEqual([]);
  });

  test('Explain says that advertisements pass, as they do', async () => {
    expect(await send(rogue, victim, advertisement(rogue))).toEqual(['advertisement']);
    const { verdict, checks } = await explainAdvertisement(rogue);
    expect([verdict, checks[0].caveats]).toEqual(['allow', [expect.stringMatching(/an agent/)]]);
  });

  test('OVN answers the unicast renewal of a guest with no rule, who reaches nobody else so', async () => {
    const guest = await stage.addPeer('lab', { security_groups: [] });
    const [header, transaction] = [Buffer.alloc(240), newMark().subarray(0, 4)];
    header.set([1, 1, 6, 0, ...transaction]);
    header.set(guest[4].ip.split('.').map(Number), 12);
    header.write(guest[4].mac.replaceAll(':', ''), 28, 'hex');
    header.writeUInt32BE(0x63825363, 236);
    const request = Buffer.concat([header, Buffer.from([53, 1, 3, 255])]);
    const server = { mac: '02:00:00:00:00:01', ip: '10.0.0.1', port: 67 };
    await guest.wire.send([udp(on(guest[4], 68), server, request)]);
    const answer = Buffer.from([2, 1, 6, 0, ...transaction]);
    await eventually(async () => expect(await guest.wire.count(answer)).toBe(1));

    const elsewhere: Build = (mark) => udp(on(guest[4], 68), on(victim[4], 67), mark);
    expect(await send(guest, victim, { elsewhere })).toEqual([]);
    const ask = async (remote_ip: string) => {
      const question = { direction: 'egress', protocol: 'udp', port: 67, remote_ip };
      const reply = await stage.member.ok('POST', '/api/v1/explain', {
        port_id: guest.id,
        ...question,
      });
      return [reply.verdict, reply.checks[0].switch.agreement];
    };
    expect(await ask(server.ip)).toEqual(['allow', 'agrees']);
    expect(await ask(victim[4].ip)).toEqual(['drop', 'agrees']);
  });
});

/** All that a guest with no rule needs of its link's servers. */
async function expectLeases(guest: Peer, server: Peer) {
  const requests: Record<string, Build> = {
    discover: (mark) => udp(on({ ...guest[4], ip: '0.0.0.0' }, 68), on(ALL_HOSTS, 67), mark),
    renewal: (mark) => udp(on(guest[4], 68), on(server[4], 67), mark),
    'solicit v6': (mark) => udp(on(linkLocal(guest), 546), on(DHCPV6_SERVERS, 547), mark),
    'router solicitation': (mark) => icmpv6(linkLocal(guest), ALL_ROUTERS, 133, mark),
  };
  expect(await send(guest, server, requests)).toEqual(Object.keys(requests));
  const { broadcast, unicast, 'link-local': local } = replies(server, guest);
  const answers = { broadcast, unicast, local, ...advertisement(server) };
  expect(await send(server, guest, answers)).toEqual(Object.keys(answers));
  const other: Build = (mark) => udp(server[4], on(guest[4], 68), mark);
  expect(await send(server, guest, { other })).toEqual([]);
}

describe('with agents', () => {
  beforeAll(() => Promise.all([stage.startAgent('lab'), stage.startAgent('hv2')]));

  describe.each<[string, Place, Place]>([
    ['on OVN', 'hv2', 'lab'],
    ["on an agent's bridge", 'bridge', 'bridge'],
  ])('%s', (_, roguePlace, victimPlace) => {
    let rogue: Peer;
    let victim: Peer;

    beforeAll(async () => {
      rogue = await stage.addPeer(roguePlace, { security_groups: [open] });
      victim = await stage.addPeer(victimPlace, { security_groups: [open] });
    });

    test('no reply, whole or in fragments, no advertisement and no redirect passes', async () => {
      const redirect: Build = (mark) => icmpv6(linkLocal(rogue), victim[6], 137, mark);
      const whole = { ...replies(rogue, victim), ...advertisement(rogue), redirect };
      expect(await send(rogue, victim, whole)).toEqual([]);
      expect(await send(rogue, victim, replies(rogue, victim, fragmentedUdp))).toEqual([]);
      const cases = ordinary(rogue, victim);
      expect(await send(rogue, victim, cases)).toEqual(Object.keys(cases));
      const { verdict, checks } = await explainAdvertisement(rogue);
      expect([verdict, checks[0].switch.agreement]).toEqual([
        'drop',
        roguePlace === 'bridge' ? 'agrees' : 'unavailable',
      ]);
    });

    test("an operator's exemption makes a server of it, until it is taken back", async () => {
      const network = (await stage.member.show('port', rogue.id)).network_id;
      const [subnet] = await stage.member.list('subnet', `network_id=${network}&ip_version=4`);
      await stage.member.update('subnet', subnet.id, { enable_dhcp: false });
      const guest = await stage.addPeer(victimPlace, { security_groups: [] });
      await setGuard(rogue, false);
      await expectLeases(guest, rogue);
      const { verdict, checks } = await explainAdvertisement(rogue);
      expect([verdict, checks[0].switch.agreement]).toEqual(['allow', 'agrees']);

      await setGuard(rogue, true);
      const cases = { ...replies(rogue, guest), ...advertisement(rogue) };
      expect(await send(rogue, guest, cases)).toEqual([]);
    });
  });

  test('only an operator exempts, with a preview and an entry in the activity', async () => {
    const { admin, member, onOvn } = stage;
    const [port, off] = [
      await member.create('port', { network_id: onOvn.id }),
      { dhcp_ra_guard: false },
    ];
    const refusals = [
      await member.tryCreate('port', { network_id: onOvn.id, ...off }),
      await member.tryUpdate('port', port.id, off),
    ];
    expect(refusals.map(outcome)).toEqual(Array(2).fill('403 PolicyNotAuthorized'));
    const preview = await admin.ok('PUT', `/v2.0/ports/${port.id}?dry_run=true`, { port: off });
    expect(JSON.stringify(preview.impact)).toContain('be a DHCP server or a router');
    expect((await member.show('port', port.id)).dhcp_ra_guard).toBe(true);

    await admin.update('port', port.id, off);
    expect(await member.update('port', port.id, { name: 'dhcp', ...off })).toMatchObject(off);
    const activity = await member.ok('GET', `/api/v1/activity?object=${port.id}`);
    expect(JSON.stringify(activity)).toContain('DHCP and router guard');
  });

  test("an adopted port keeps its leases from its owner's servers, and can be none itself", async () => {
    const { lab, admin, member } = stage;
    await lab.nbctl('ls-add', 'office');
    const add = async (id: string, last: number, ips: string[]) => {
      const mac_address = `52:54:00:00:07:0${last}`;
      await lab.nbctl('lsp-add', 'office', id);
      await lab.nbctl('lsp-set-addresses', id, [mac_address, ...ips].join(' '));
      const fixed_ips = ips.map((ip_address) => ({ ip_address }));
      return plugPeer(lab, { id, mac_address, fixed_ips }, 'lab');
    };
    // Named as one of ours would be, and beyond the subnet that an adoption assumes.
    const server = await add(crypto.randomUUID(), 1, ['10.7.200.1', 'fd07::1']);
    const guest = await add('desk', 2, ['10.7.0.2', 'fd07::2']);
    const request = {
      project_id: member.projectId,
      security_groups: [],
      ports: [{ name: 'desk' }],
    };
    const [{ id }] = (await admin.ok('POST', ADOPTIONS, request)).interfaces;
    await reaches('enforced', member, 'interface', id);
    await expectLeases(guest, server);

    await member.update('port', id, { security_groups: [open] });
    await reaches('enforced', member, 'interface', id);
    const cases = { ...replies(guest, server), ...advertisement(guest) };
    expect(await send(guest, server, cases)).toEqual([]);

    const exempt = { security_groups: [open], ports: [{ name: server.id, dhcp_ra_guard: false }] };
    const [adopted] = (await admin.ok('POST', ADOPTIONS, { ...request, ...exempt })).interfaces;
    await member.update('port', id, { security_groups: [] });
    for (const each of [adopted.id, id]) await reaches('enforced', member, 'interface', each);
    await expectLeases(guest, server);
  });
});

import { describe, expect, test } from 'vitest';

import {
  advertisement,
  arp,
  BROADCAST,
  type End,
  ethernet,
  fragmentedUdp,
  icmpv6,
  tagged,
  udp,
} from './frames';
import {
  a,
  ALL_NODES,
  at,
  b,
  B_RULES,
  EVERYONE,
  guard,
  net,
  open,
  OTHER_MAC,
  reaches,
  useStations,
} from './stations';

useStations();

describe('the pin', () => {
  const linkLocal = () => ({ mac: a.guest.mac, ip: 'fe80::5054:ff:fe00:11' });
  const unaddressed = () => ({ mac: a.guest.mac, ip: '0.0.0.0' });
  const dhcpReply = (): [End, End] => [at(a.v4, 67), at(open.v4, 68)];
  const FORGED: Record<string, (mark: Buffer) => Buffer | Buffer[]> = {
    'another MAC': (mark) => udp({ ...a.v4, mac: OTHER_MAC }, open.v4, mark),
    'another IPv4 address': (mark) => udp({ ...a.v4, ip: b.v4.ip }, open.v4, mark),
    'another IPv6 address': (mark) => udp({ ...a.v6, ip: b.v6.ip }, open.v6, mark),
    'another link-local address': (mark) => udp({ ...a.v6, ip: 'fe80::1' }, open.v6, mark),
    'ARP for another address': (mark) => arp(a.v4.mac, { ...a.v4, ip: b.v4.ip }, open.v4.ip, mark),
    'ARP with another MAC': (mark) => arp(a.v4.mac, { ...a.v4, mac: OTHER_MAC }, open.v4.ip, mark),
    'an advertisement of another address': (mark) =>
      advertisement(a.v6, open.v6, { ...a.v6, ip: b.v6.ip }, mark),
    'an advertisement of another MAC': (mark) =>
      advertisement(a.v6, open.v6, { ...a.v6, mac: OTHER_MAC }, mark),
    'a VLAN tag': (mark) => tagged(udp(a.v4, open.v4, mark), 7),
    'a priority tag': (mark) => tagged(udp(a.v4, open.v4, mark), 0),
    'a protocol other than IP': (mark) => ethernet(a.v4.mac, BROADCAST, 0x88b5, mark),
    'a DHCP request from another address': (mark) =>
      udp({ ...a.v4, ip: b.v4.ip, port: 68 }, at(EVERYONE, 67), mark),
    'unicast from 0.0.0.0': (mark) => udp(at(unaddressed(), 68), at(open.v4, 67), mark),
    'a DHCP reply': (mark) => udp(...dhcpReply(), mark),
    'a fragmented DHCP reply': (mark) => fragmentedUdp(...dhcpReply(), mark),
    'a DHCPv6 reply': (mark) => udp(at(linkLocal(), 547), at(open.v6, 546), mark),
    'a router advertisement': (mark) => icmpv6(linkLocal(), ALL_NODES, 134, mark),
    'a redirect': (mark) => icmpv6(linkLocal(), open.v6, 137, mark),
  };
  const HONEST: typeof FORGED = {
    ARP: (mark) => arp(a.v4.mac, a.v4, open.v4.ip, mark),
    'an ARP probe': (mark) => arp(a.v4.mac, unaddressed(), a.v4.ip, mark),
    'a first DHCP request': (mark) => udp(at(unaddressed(), 68), at(EVERYONE, 67), mark),
    'a DHCP renewal': (mark) => udp(at(a.v4, 68), at(open.v4, 67), mark),
    'a DHCPv6 request': (mark) => udp(at(linkLocal(), 546), at(ALL_NODES, 547), mark),
    'an advertisement': (mark) => advertisement(a.v6, open.v6, a.v6, mark),
    'a router solicitation': (mark) => icmpv6(linkLocal(), ALL_NODES, 133, mark),
    'a listener report': (mark) => icmpv6({ ...a.v6, ip: '::' }, ALL_NODES, 143, mark),
    'duplicate address detection': (mark) => {
      const head = Buffer.from(`00000000fd00${'0'.repeat(24)}0011fd05${'0'.repeat(12)}`, 'hex');
      return icmpv6({ ...a.v6, ip: '::' }, ALL_NODES, 135, Buffer.concat([head, mark]));
    },
  };

  async function arrivals(cases: typeof FORGED) {
    const entries = Object.entries(cases);
    const results = await Promise.all(entries.map(([, build]) => reaches(a, open, build)));
    return entries.flatMap(([name], index) => (results[index] ? name : []));
  }

  test('with no guard, every forgery arrives', async () => {
    await net.ofctl('add-flow', 'priority=0,actions=NORMAL');
    expect(await arrivals(FORGED)).toEqual(Object.keys(FORGED));
  });

  test('a MAC that a port forged before it was guarded no longer leads to it', async () => {
    const toForged = (mark: Buffer) => udp(open.v4, { ...a.v4, mac: OTHER_MAC }, mark);
    expect(await reaches(open, a, toForged)).toBe(true);
    await guard();
    expect(await reaches(open, a, toForged)).toBe(false);
  });

  test.each([
    ['the default', {}],
    ['a stateless rule', { acl: { egress: [{ stateless: true }] } }],
  ])('no forgery passes when %s allows all egress', async (_, spec) => {
    await guard(spec);
    expect(await arrivals(FORGED)).toEqual([]);
    expect(await reaches(a, open, (mark) => fragmentedUdp(a.v4, open.v4, mark))).toBe(true);
  });

  test('nor does a fragmented DHCP reply that answers an admitted request', async () => {
    await guard({ defaultIngress: 'allow' });
    expect(await reaches(open, a, (mark) => udp(at(open.v4, 68), at(a.v4, 67), mark))).toBe(true);
    expect(await reaches(a, open, (mark) => fragmentedUdp(...dhcpReply(), mark))).toBe(false);
  });

  test('a guest with no egress can still get an address and be found', async () => {
    await guard({ defaultEgress: 'drop' });
    expect(await arrivals(HONEST)).toEqual(Object.keys(HONEST));
    expect(await reaches(open, a, (mark) => udp(at(open.v4, 67), at(EVERYONE, 68), mark))).toBe(
      true,
    );
    expect(await reaches(open, a, (mark) => icmpv6(open.v6, ALL_NODES, 134, mark))).toBe(true);
    expect(await reaches(a, open, (mark) => udp(a.v4, open.v4, mark))).toBe(false);
  });

  test('without dhcpClientOnly, a guest may serve DHCP', async () => {
    await guard({ dhcpClientOnly: false });
    expect(await reaches(a, b, (mark) => udp(at(a.v4, 67), at(EVERYONE, 68), mark))).toBe(true);
  });

  test('an unguarded port can neither pass for a guarded MAC nor draw its traffic', async () => {
    await guard();
    const toB = (mark: Buffer) => udp(a.v4, at(b.v4, 53), mark);
    expect(await reaches(open, b, toB)).toBe(false);
    await open.wire.send([udp(b.v4, EVERYONE, Buffer.from('mine'))]);
    expect([await reaches(a, open, toB), await reaches(a, b, toB)]).toEqual([false, true]);
  });

  test('an address pair works under its own MAC, for every port that holds it', async () => {
    const shared = { mac: '00:00:5e:00:01:01', ip: '10.0.0.100' };
    await guard({ addressPairs: [shared] }, { ...B_RULES, addressPairs: [shared] });
    const toShared = (mark: Buffer) => udp(open.v4, at(shared, 53), mark);
    expect(await reaches(a, open, (mark) => udp(shared, open.v4, mark))).toBe(true);
    expect(await reaches(a, open, (mark) => udp({ ...a.v4, ip: shared.ip }, open.v4, mark))).toBe(
      false,
    );
    expect([await reaches(open, b, toShared), await reaches(open, a, toShared)]).toEqual([
      true,
      false,
    ]);
  });
});

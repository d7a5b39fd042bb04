import { describe, expect, test } from 'vitest';

import {
  BROADCAST,
  type End,
  fragmentedPing,
  fragmentedUdp,
  protocolZero,
  sctp,
  tagged,
  udp,
} from './frames';
import { a, at, b, guard, net, open, reaches, useStations } from './stations';
import { addStation, BRIDGE, guardOf, ingress, type Station, tcp } from './support';

useStations();

describe('the ACL', () => {
  test('both guards judge traffic between guarded ports, in both families', async () => {
    await guard({
      defaultEgress: 'drop',
      acl: { egress: [{ proto: 'tcp', ports: ['80-443'] }, { proto: 'udp' }, { proto: 'icmp' }] },
    });
    const targets = [b.v4.ip, b.v6.ip].flatMap((address) => [
      ...tcp(address, 22, 80, 443),
      ...[53, 54].map((port) => ({ protocol: 'udp' as const, address, port })),
      { protocol: 'icmp' as const, address },
    ]);
    const twice = (...verdicts: string[]) => [...verdicts, ...verdicts];
    expect(await Promise.all([a.guest.probe(targets), open.guest.probe(targets)])).toEqual([
      twice('dropped', 'open', 'dropped', 'open', 'dropped', 'open'),
      twice('open', 'open', 'dropped', 'open', 'dropped', 'open'),
    ]);
  });

  test.each([
    [{ proto: 0 }, { udp: false, zero: true }],
    [
      { proto: 0, from: ['10.0.0.13', '10.9.0.0/24'] },
      { udp: false, zero: true },
    ],
    [
      { proto: 0, from: '10.9.0.0/24' },
      { udp: false, zero: false },
    ],
    [
      { proto: 'any', from: '0.0.0.0/8' },
      { udp: false, zero: false },
    ],
    [
      { proto: 'any', from: '0.0.0.0/1' },
      { udp: true, zero: true },
    ],
  ])('protocol 0 is one protocol, and has addresses: %j', async (rule, expected) => {
    await guard({}, { ...ingress(rule), defaultEgress: 'drop' });
    await net.lab.appctl('dpctl/flush-conntrack');
    const exchange = async (build: typeof udp) => {
      const request = await reaches(open, b, (mark) => build(at(open.v4, 99), at(b.v4, 53), mark));
      const reply = await reaches(b, open, (mark) => build(at(b.v4, 53), at(open.v4, 99), mark));
      expect(reply).toBe(request);
      return request;
    };
    expect({ udp: await exchange(udp), zero: await exchange(protocolZero) }).toEqual(expected);
  });

  test('an ICMP error comes back for an admitted packet, and a reply needs no rule', async () => {
    await guard({}, { defaultIngress: 'allow', defaultEgress: 'drop' });
    const closed = { protocol: 'udp' as const, address: b.v4.ip, port: 55 };
    expect(await a.guest.probe([closed, ...tcp(b.v4.ip, 443)])).toEqual(['refused', 'open']);
  });

  test.each<[string, () => End]>([
    ["the guest's address under a broadcast MAC", () => ({ ...b.v4, mac: BROADCAST })],
    ["the subnet's broadcast", () => ({ mac: BROADCAST, ip: '10.0.0.255' })],
    ['multicast', () => ({ mac: '01:00:5e:00:00:01', ip: '224.0.0.1' })],
  ])('%s reaches an open port only', async (_, to) => {
    await guard();
    const send = (port: number) => reaches(open, b, (mark) => udp(open.v4, at(to(), port), mark));
    expect([await send(53), await send(54)]).toEqual([true, false]);
  });

  test('frames for another MAC, address or VLAN do not reach a guarded port', async () => {
    const stray = (to: Partial<End>) => (mark: Buffer) =>
      udp(a.v4, { ...b.v4, port: 53, ...to }, mark);
    const unknown = stray({ mac: '52:54:00:00:00:77' });
    expect([await reaches(a, open, unknown), await reaches(a, b, unknown)]).toEqual([true, false]);
    expect(await reaches(a, b, stray({ ip: '10.0.0.77' }))).toBe(false);
    expect(await reaches(open, b, (mark) => tagged(udp(open.v4, at(b.v4, 53), mark), 7))).toBe(
      false,
    );
  });

  test('a fragmented datagram is judged by its port', async () => {
    const send = (port: number) =>
      reaches(a, b, (mark) => fragmentedUdp(a.v4, at(b.v4, port), mark));
    expect([await send(53), await send(54)]).toEqual([true, false]);
    await a.guest.run('ping', '-c1', '-W5', '-s2800', b.v4.ip);
  });

  test.each([1, 10])("later fragments pass only for a rule's %i remotes", async (count) => {
    const send = (from: Station, to: Station) =>
      reaches(from, to, (mark) => fragmentedUdp(from.v4, at(to.v4, 53), mark, 'last'));
    const arrived = () => Promise.all([send(a, b), send(a, open), send(open, b)]);
    // Opens the connections, since conntrack would itself hold back a new one's lone fragment.
    await guard();
    expect(await arrived()).toEqual([true, true, true]);

    const others = Array.from({ length: count - 1 }, (_, index) => `192.0.2.${index * 2}`);
    const dns = { proto: 'udp', ports: [53] };
    await guard(
      { defaultEgress: 'drop', acl: { egress: [{ ...dns, to: [b.v4.ip, ...others] }] } },
      ingress({ ...dns, from: [a.v4.ip, ...others] }),
    );
    expect(await arrived()).toEqual([true, false, false]);
  });

  test('a fragmented ping does not pass for ICMP type 0', async () => {
    const ping = (mark: Buffer) => fragmentedPing(open.v4, b.v4, mark);
    const icmp = { proto: 'icmp', from: '0.0.0.0/0', stateless: true };
    await guard({}, { allowIcmp: false, ...ingress(icmp) });
    expect(await reaches(open, b, ping)).toBe(true);
    await guard({}, { allowIcmp: false, ...ingress({ ...icmp, icmpType: 0 }) });
    expect(await reaches(open, b, ping)).toBe(false);
  });

  test('multicast snooping takes packets past the guards, and is reported', async () => {
    await guard();
    const group = { mac: '01:00:5e:01:01:01', ip: '239.1.1.1', port: 54 };
    await net.lab.vsctl('set', 'Bridge', BRIDGE, 'mcast_snooping_enable=true');
    try {
      await b.guest.run('ip', 'address', 'add', group.ip, 'dev', 'eth0', 'autojoin');
      await expect.poll(() => reaches(open, b, (mark) => udp(open.v4, group, mark))).toBe(true);
      const { objects, bridges } = await net.host.reconcile();
      expect(objects.map(({ state }) => state)).toEqual(['overridden', 'overridden']);
      expect(bridges[0]?.warnings.join()).toContain('mcast_snooping_enable=false');
    } finally {
      await net.lab.vsctl('set', 'Bridge', BRIDGE, 'mcast_snooping_enable=false');
      await b.guest.run('ip', 'address', 'delete', `${group.ip}/32`, 'dev', 'eth0', 'autojoin');
    }
  });

  test('ranges end exactly, alone and with many remotes', async () => {
    const others = Array.from({ length: 2000 }, (_, n) => `172.16.${n >> 7}.${(n & 127) * 2}`);
    const fromOpen = { proto: 'udp', ports: [443, '3000-60000'], from: [...others, open.v4.ip] };
    const fromA = { proto: 'udp', ports: [443, '100-200'], from: [...others, a.v4.ip] };
    await guard({}, ingress(fromOpen, fromA, { proto: 'udp', ports: ['7-8'] }));
    const passing = async (from: Station) => {
      const ports = [6, 7, 8, 9, 99, 100, 200, 201, 443, 2999, 3000, 60_000, 60_001];
      const send = (port: number) => reaches(from, b, (mark) => udp(from.v4, at(b.v4, port), mark));
      const results = await Promise.all(ports.map(send));
      return ports.filter((_, index) => results[index]);
    };
    expect(await passing(open)).toEqual([7, 8, 443, 3000, 60_000]);
    expect(await passing(a)).toEqual([7, 8, 100, 200, 443]);
  });

  test('ICMP types, SCTP ports and allowIcmp', async () => {
    const rules = ingress(
      { proto: 'icmp', icmpType: 128, icmpCode: 0, from: '::/0' },
      { proto: 'icmp', icmpType: 13, from: '0.0.0.0/0' },
      { proto: 'sctp', ports: [5000] },
    );
    await guard({}, { ...rules, allowIcmp: false, defaultEgress: 'drop' });
    const pings = [b.v4.ip, b.v6.ip].map((address) => ({ protocol: 'icmp' as const, address }));
    expect(await open.guest.probe(pings)).toEqual(['dropped', 'open']);
    const send = (port: number) => reaches(open, b, (mark) => sctp(open.v4, at(b.v4, port), mark));
    expect([await send(5000), await send(5001)]).toEqual([true, false]);
    expect(await reaches(b, open, (mark) => sctp(at(b.v4, 5000), at(open.v4, 40_000), mark))).toBe(
      true,
    );
  });

  test('a stateless rule needs another for the replies', async () => {
    const inbound = [{ proto: 'tcp', ports: [443], stateless: true }];
    await guard({}, { defaultEgress: 'drop', acl: { ingress: inbound } });
    expect(await open.guest.probe(tcp(b.v4.ip, 443))).toEqual(['dropped']);
    const egress = [{ proto: 'tcp', to: open.v4.ip, stateless: true }];
    await guard({}, { defaultEgress: 'drop', acl: { ingress: inbound, egress } });
    expect(await open.guest.probe(tcp(b.v4.ip, 443, 80))).toEqual(['open', 'dropped']);
  });

  test('removing a rule cuts its connections, and no others', async () => {
    await guard();
    const [ssh, web] = [await a.guest.connect(b.v4.ip, 22), await a.guest.connect(b.v4.ip, 80)];
    const reply = (mark: Buffer) => udp(at(b.v4, 53), at(open.v4, 41_000), mark);
    await reaches(open, b, (mark) => udp(at(open.v4, 41_000), at(b.v4, 53), mark));
    expect([await ssh.echoes(), await reaches(b, open, reply)]).toEqual([true, true]);
    await guard({}, ingress({ proto: 'tcp', ports: [80] }));
    expect([await ssh.echoes(), await web.echoes()]).toEqual([false, true]);
    // Though the guest may send anything, it cannot keep a cut connection alive.
    expect(await reaches(b, open, reply)).toBe(false);
  });

  test("a tenant with the same addresses cannot ride another's connection", async () => {
    await net.lab.addBridge('br1');
    const [twinOfB, twinOfOpen] = await Promise.all([
      addStation(net.lab, 'b2', 12, { bridge: 'br1' }),
      addStation(net.lab, 'open2', 13, { bridge: 'br1' }),
    ]);
    await net.host.apply([guardOf(twinOfB)]);
    const request = (mark: Buffer) => udp(at(b.v4, 42_000), at(open.v4, 99), mark);
    const reply = (mark: Buffer) => udp(at(open.v4, 99), at(b.v4, 42_000), mark);
    expect([await reaches(b, open, request), await reaches(open, b, reply)]).toEqual([true, true]);
    expect(await reaches(twinOfOpen, twinOfB, reply)).toBe(false);
    expect(await reaches(twinOfB, twinOfOpen, request)).toBe(true);
    expect(await reaches(twinOfOpen, twinOfB, reply)).toBe(true);
  });

  test.each(['tag=10', 'trunks=10'])('a port with %s reaches no guarded port', async (setting) => {
    await guard();
    const toB = (mark: Buffer) => udp(open.v4, at(b.v4, 53), mark);
    await net.lab.vsctl('set', 'Port', open.guest.device, setting);
    await net.host.reconcile();
    expect(await reaches(open, b, toB)).toBe(false);
    await expect(net.host.apply([guardOf(open)])).rejects.toThrow('has a VLAN tag or trunks');
    await net.lab.vsctl('clear', 'Port', open.guest.device, 'tag', 'trunks');
    await net.host.reconcile();
    expect(await reaches(open, b, toB)).toBe(true);
  });

  test('counts the packets of each rule, and traces a packet to its rule', async () => {
    const rules = {
      ingress: [
        { id: 'web', proto: 'tcp', ports: [80] },
        {
          id: 'dns',
          proto: 'udp',
          ports: ['50-60'],
          from: [open.v4.ip, '10.9.0.0/16', '10.7.0.1', 'fd00::/64'],
        },
      ],
      egress: [{ id: 'out', proto: 'udp', to: '10.0.0.0/8' }],
    };
    // The datapath would credit packets of earlier tests to the new flows.
    await net.lab.appctl('revalidator/purge');
    await guard({}, { acl: rules, defaultEgress: 'drop' });
    await reaches(open, b, (mark) =>
      [1, 2, 3].map(() => udp(open.v4, { ...b.v4, ip: '255.255.255.255', port: 59 }, mark)),
    );
    await net.lab.appctl('revalidator/purge');
    const counts = (await net.host.ruleCounts()).find(({ name }) => name === 'b')?.rules;
    expect(counts?.slice(1).map(({ id, packets }) => [id, packets])).toEqual([
      ['dns', 3],
      ['out', 0],
    ]);

    const trace = async (
      direction: 'ingress' | 'egress',
      protocol: number,
      remoteIp: string,
      port?: number,
    ) => {
      const { verdict, rule } = await net.host.trace(
        { origin: 'local', name: 'b' },
        { direction, protocol, remoteIp, port },
      );
      return `${verdict} ${rule?.id ?? '-'}`;
    };
    expect([
      await trace('ingress', 6, '192.0.2.1', 80),
      await trace('ingress', 6, '192.0.2.1', 81),
      await trace('ingress', 17, '10.9.3.3', 55),
      await trace('ingress', 17, 'fd00::77', 55),
      await trace('ingress', 17, '10.8.3.3', 55),
      await trace('ingress', 1, '192.0.2.1'),
      await trace('ingress', 58, '2001:db8::1'),
      await trace('ingress', 47, '192.0.2.1'),
      await trace('egress', 17, '10.1.1.1', 123),
      await trace('egress', 17, '192.0.2.1', 123),
    ]).toEqual([
      'allow web',
      'drop -',
      'allow dns',
      'allow dns',
      'drop -',
      'allow -',
      'allow -',
      'drop -',
      'allow out',
      'drop -',
    ]);
  });
});

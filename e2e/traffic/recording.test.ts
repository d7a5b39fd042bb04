import { setTimeout as delay } from 'node:timers/promises';

import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { addGroup, type Place, type Stage, startStage } from '../chassis/stage';
import { type Json, range } from '../support/client';
import { BRIDGE, eventually } from '../support/hosts';
import { plugIn, portsReached } from '../support/packets';
import { reaches } from '../support/world';
import { call, connectionsIn, isWatched, lostIn, trafficOf, untilWatched } from './support';

let stage: Stage;

beforeAll(async () => {
  // It has no notifications, so a write that wakes nobody shows here.
  stage = await startStage('embedded');
  await stage.startAgent('lab');
  await stage.startAgent('hv2');
});
afterAll(() => stage?.stop());

async function addGuest(place: Place, security_groups: string[]) {
  const { admin, member, lab, onOvn, onBridge } = stage;
  const placed =
    place === 'bridge'
      ? { network_id: onBridge.id, 'binding:host_id': 'lab' }
      : { network_id: onOvn.id };
  const port = await admin.create('port', {
    project_id: member.projectId,
    security_groups,
    ...placed,
  });
  const guest = await (place === 'bridge'
    ? plugIn(lab, port, BRIDGE)
    : plugIn(lab, port, undefined, place));
  await guest.listen({ tcp: [80, 81], udp: [53] });
  await reaches('enforced', member, 'interface', port.id);
  await untilWatched(member, port.id);
  const [v4, v6] = port.fixed_ips.map(({ ip_address }: Json) => ip_address);
  return { id: port.id as string, guest, v4, v6 };
}

const recordsOf = (interface_id: string, more = {}) =>
  trafficOf(stage.member, { interface_id, ...more });

describe.each([
  ['OVN with two chassis', 'lab', 'hv2'],
  ['a plain bridge', 'bridge', 'bridge'],
] as const)('on %s', (_, near, far) => {
  test('each of 1,008 short connections is recorded once with its verdict and rule, or counted as lost', async () => {
    const { member } = stage;
    const [friends, strangers, servers] = [
      await addGroup(member),
      await addGroup(member),
      await addGroup(member),
    ];
    const rules: Record<string, string> = {};
    for (const ethertype of ['IPv4', 'IPv6']) {
      const icmp = ethertype === 'IPv4' ? 'icmp' : 'ipv6-icmp';
      for (const service of [
        { protocol: 'tcp', ...range(80) },
        { protocol: 'udp', ...range(53) },
        { protocol: icmp },
      ]) {
        const rule = await member.addRule(servers, {
          ...service,
          ethertype,
          remote_group_id: friends,
        });
        rules[`${ethertype} ${service.protocol}`] = rule.id;
      }
    }
    const [friend, stranger] = [await addGuest(near, [friends]), await addGuest(near, [strangers])];
    const server = await addGuest(far, [servers]);
    await reaches('enforced', member, 'security_group', servers);
    // Finds the neighbours, on a port that is not counted below.
    for (const { guest } of [friend, stranger]) {
      for (const address of [server.v4, server.v6]) await portsReached(guest, address, [9]);
    }

    const EACH = 84;
    const calls = [server.v4, server.v6].flatMap((address): Parameters<typeof call>[1] => [
      ['tcp', address, 80, 80, EACH],
      ['udp', address, 53, 53, EACH],
      ['icmp', address, 0, 0, EACH],
    ]);
    expect(await call(friend.guest, calls)).toBe(4 * EACH);
    expect(await call(stranger.guest, calls)).toBe(0);

    const counted = async () => {
      const { traffic, gaps } = await recordsOf(server.id);
      return { rows: traffic.filter((row: Json) => row.port !== 9), lost: lostIn(gaps) };
    };
    await eventually(async () => {
      const { rows, lost } = await counted();
      expect(connectionsIn(rows) + lost).toBeGreaterThanOrEqual(12 * EACH);
    });
    // Two more looks at conntrack, which still holds them all.
    await delay(5000);
    const { rows, lost } = await counted();
    expect(connectionsIn(rows) + lost).toBe(12 * EACH);
    expect(rows).toHaveLength(12);
    for (const row of rows) {
      const isFriend = [friend.v4, friend.v6].includes(row.remote_ip);
      const rule = rules[`${row.remote_ip.includes(':') ? 'IPv6' : 'IPv4'} ${row.protocol}`];
      expect(row).toMatchObject({
        direction: 'ingress',
        remote_interface: { id: isFriend ? friend.id : stranger.id },
        port: { tcp: 80, udp: 53 }[row.protocol as string] ?? null,
        verdict: isFriend ? 'allowed' : 'dropped',
        is_answered: isFriend,
        rule_ids: isFriend ? [rule] : [],
      });
      expect(row.connections).toBeLessThanOrEqual(EACH);
      if (isFriend) expect(row.connections).toBe(EACH);
    }

    const sent = (await recordsOf(friend.id)).traffic.filter((row: Json) => row.port !== 9);
    expect(sent.map((row: Json) => `${row.direction} ${row.verdict} ${row.connections}`)).toEqual(
      Array(6).fill(`egress allowed ${EACH}`),
    );
    const use = await member.ok('GET', `/api/v1/security-groups/${servers}/use`);
    expect(use.rules).toContainEqual(
      expect.objectContaining({ rule_id: rules['IPv4 tcp'], connections: EACH, alone: EACH }),
    );
    expect((await member.ok('GET', '/api/v1/findings?kind=drift')).findings).toEqual([]);
  });

  test("a guest's scan becomes a few rows, and does not hide its neighbour's drops", async () => {
    const { member } = stage;
    const [shut, open] = [await addGroup(member, { hasEgress: false }), await addGroup(member)];
    const [scanner, neighbour] = [await addGuest(near, [shut]), await addGuest(near, [shut])];
    const target = await addGuest(far, [open]);
    for (const { guest } of [scanner, neighbour])
      await portsReached(guest, target.v4, [9], { protocol: 'udp' });

    const PORTS = 6000;
    const scanning = call(scanner.guest, [['tcp', target.v4, 1, PORTS, 1]], {
      rate: 1500,
      patience: 0.2,
    });
    await delay(1500);
    await call(neighbour.guest, [['tcp', target.v4, 80, 80, 20]], { rate: 20, patience: 0.2 });
    await scanning;

    await eventually(async () => {
      expect(await recordsOf(neighbour.id, { protocol: 'tcp' })).toMatchObject({
        traffic: [{ direction: 'egress', verdict: 'dropped', port: 80, connections: 20 }],
      });
      const { traffic, gaps } = await recordsOf(scanner.id, { protocol: 'tcp' });
      expect(traffic).toContainEqual(
        expect.objectContaining({ shape: 'scan', verdict: 'dropped', port: null }),
      );
      expect(traffic.length).toBeLessThanOrEqual(33);
      expect(lostIn(gaps)).toBeGreaterThan(PORTS / 2);
      expect(connectionsIn(traffic) + lostIn(gaps)).toBeLessThanOrEqual(PORTS);
    });
    expect(lostIn((await recordsOf(neighbour.id)).gaps)).toBe(0);
  });

  test('monitor mode passes what its groups would drop, and enforcing cuts only that', async () => {
    const { admin, member } = stage;
    const [clients, servers] = [await addGroup(member), await addGroup(member)];
    await member.addRule(servers, range(80));
    const [client, server] = [await addGuest(near, [clients]), await addGuest(far, [servers])];
    const preview = async (enforcement_mode: string) =>
      (
        await admin.ok('PUT', `/v2.0/ports/${server.id}?dry_run=true`, {
          port: { enforcement_mode },
        })
      ).impact;

    expect((await preview('monitor')).warnings).toMatchObject([{ kind: 'sensitive_port' }]);
    await admin.update('port', server.id, { enforcement_mode: 'monitor' });
    await reaches('monitoring', member, 'interface', server.id);
    await reaches('monitoring', member, 'security_group', servers);
    const [kept, cut] = [
      await client.guest.connect(server.v4, 80),
      await client.guest.connect(server.v4, 81),
    ];
    await eventually(async () => {
      const { traffic } = await recordsOf(server.id);
      expect(traffic.map((row: Json) => `${row.port} ${row.verdict}`).sort()).toEqual([
        '80 allowed',
        '81 would_drop',
      ]);
    });
    const question = {
      port_id: server.id,
      direction: 'ingress',
      protocol: 'tcp',
      port: 81,
      remote_ip: client.v4,
    };
    expect((await member.ok('POST', '/api/v1/explain', question)).checks).toMatchObject([
      {
        verdict: 'allow',
        reason: 'monitor_mode',
        suggested_rule: { port_range_min: 81 },
        switch: { agreement: 'agrees' },
      },
    ]);

    const impact = await preview('enforce');
    expect(impact.traffic).toMatchObject({
      breaks: [{ port: 81, connections: 1, is_live: true }],
      unwatched: 0,
    });
    expect(impact.warnings).toMatchObject([{ kind: 'breaks_traffic' }]);
    await member.update('port', server.id, { enforcement_mode: 'enforce' });
    await reaches('enforced', member, 'interface', server.id);
    expect([await kept.echoes(), await cut.echoes()]).toEqual([true, false]);
    expect(await portsReached(client.guest, server.v4, [80, 81])).toEqual([80]);
  });
});

test('traffic that a foreign ACL lets past the rules is a finding', async () => {
  const { member, lab, onOvn } = stage;
  const group = await addGroup(member);
  const [client, server] = [await addGuest('lab', [group]), await addGuest('hv2', [group])];
  const match = `outport == "${server.id}" && tcp.dst == 81`;
  await lab.nbctl('--wait=hv', 'acl-add', onOvn.id, 'to-lport', '30000', match, 'allow-related');

  const findings = async () => (await member.ok('GET', '/api/v1/findings?kind=drift')).findings;
  // Traffic from just after a change proves nothing, so it takes a few tries.
  await eventually(async () => {
    expect(await call(client.guest, [['tcp', server.v4, 81, 81, 1]])).toBe(1);
    await delay(1000);
    expect(await findings()).toMatchObject([
      { severity: 'high', subject: { id: server.id }, detail: expect.stringContaining('TCP 81') },
    ]);
  });
  await lab.nbctl('acl-del', onOvn.id, 'to-lport', '30000', match);
});

test('the time in which an agent was away is a gap, and drops go on meanwhile', async () => {
  const { member } = stage;
  const group = await addGroup(member);
  const [client, server] = [await addGuest('lab', [group]), await addGuest('hv2', [group])];
  const since = new Date().toISOString();
  await stage.agents.get('hv2')!.stop();
  await expect.poll(() => isWatched(member, server.id), { timeout: 40_000 }).toBe(false);
  expect(await portsReached(client.guest, server.v4, [80])).toEqual([]);

  await stage.startAgent('hv2');
  await untilWatched(member, server.id);
  expect((await recordsOf(server.id, { since })).gaps).toContainEqual(
    expect.objectContaining({ kind: 'not_watched', missing: 'all' }),
  );
  expect((await recordsOf(client.id, { since })).gaps).toEqual([]);
});

// Last, since it leaves conntrack full.
test("a guest that fills conntrack is read late, and does not hide its neighbour's connections", async () => {
  const [clients, servers] = [await addGroup(stage.member), await addGroup(stage.member)];
  await stage.member.addRule(servers, range(80));
  const [flooder, neighbour] = [await addGuest('lab', [clients]), await addGuest('lab', [clients])];
  const target = await addGuest('hv2', [servers]);
  for (const { guest } of [flooder, neighbour]) await portsReached(guest, target.v4, [9]);

  const PORTS = 26_000;
  await call(flooder.guest, [['udp', target.v4, 1, PORTS, 1]], { rate: 8000, patience: 0.05 });
  expect(await call(neighbour.guest, [['tcp', target.v4, 80, 80, 20]])).toBe(20);

  await eventually(async () => {
    const { traffic } = await recordsOf(neighbour.id, { protocol: 'tcp', port: 80 });
    expect(traffic).toMatchObject([{ verdict: 'allowed', connections: 20 }]);
  });
  await eventually(async () => {
    const { traffic } = await recordsOf(flooder.id, { protocol: 'udp' });
    expect(traffic).toContainEqual(expect.objectContaining({ shape: 'scan', verdict: 'allowed' }));
  });
});

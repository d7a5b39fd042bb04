import { afterEach, beforeAll, describe, expect, test } from 'vitest';

import { range } from '../support/client';
import { type OvsWorld, startOvsWorld } from '../support/hosts';
import { pings, portsReached } from '../support/packets';
import { aclsOf, type Host, reaches, startWorld, type World } from '../support/world';

const PORTS = [22, 79, 80, 443, 499, 500, 600, 601, 2999, 3000, 8080, 60000, 60001];

let world: World | OvsWorld;
let target: Host;
let inside: Host;
let outside: Host;
let openEgress: string;

const at = (...addresses: string[]) => addresses.map((ip_address) => ({ ip_address }));
const enforced = (groupId: string) => reaches('enforced', world.member, 'security_group', groupId);

/** Silence takes half a second to prove, so probes go together. */
const together = <T extends unknown[]>(...probes: T) => Promise.all(probes);
const inBothFamilies = ({ guest }: Host) =>
  together(portsReached(guest, target.v4, PORTS), portsReached(guest, target.v6, PORTS));

/** Puts the target in a fresh group with these rules. */
async function guardWith(rules: object[], attributes: object = {}) {
  const { member } = world;
  const group = await member.create('security_group', attributes);
  const created = [];
  for (const rule of rules) created.push(await member.addRule(group.id, rule));
  await change(target, { security_groups: [group.id] });
  return { group, rules: created };
}

/** As the operator, since nobody else may turn port security off on an agent's host. */
async function change(host: Host, attributes: object) {
  await world.server.admin.update('port', host.id, attributes);
  await reaches('enforced', world.member, 'interface', host.id);
}

async function furnish(started: typeof world) {
  world = started;
  openEgress = (await world.member.create('security_group')).id;
  const host = (...addresses: string[]) =>
    world.addHost({ fixed_ips: at(...addresses), security_groups: [openEgress] });
  [target, inside, outside] = await Promise.all([
    host('10.0.1.10', 'fd00::1:10'),
    host('10.0.1.20', 'fd00::1:20'),
    host('10.0.2.30', 'fd00::2:30'),
  ]);
  await target.guest.listen({ tcp: PORTS, udp: PORTS });
  await inside.guest.listen({ tcp: PORTS });
  return () => started.stop();
}

/** What security groups mean, which is the same on every backend. */
function testBehaviour(waitForSwitch: () => Promise<unknown>) {
  test('an interface with no group admits nothing and sends nothing', async () => {
    await change(target, { security_groups: [] });
    const seen = await together(inBothFamilies(inside), pings(inside.guest, target.v4));
    expect(seen).toEqual([[[], []], false]);

    await change(inside, { security_groups: [], port_security_enabled: false });
    expect(await portsReached(target.guest, inside.v4, [80])).toEqual([]);
    expect(await portsReached(outside.guest, inside.v4, [80])).toEqual([80]);
    await change(inside, { security_groups: [openEgress], port_security_enabled: true });
    expect(await portsReached(outside.guest, inside.v4, [80])).toEqual([]);
  });

  test('a port group admits its ports in both families, and follows its edits', async () => {
    const { member } = world;
    const ports = await member.create('port_group', { ports: [80, 443, [500, 600]].map(range) });
    const { rules } = await guardWith([
      { port_group_id: ports.id, remote_ip_prefix: '10.0.1.0/24' },
      { port_group_id: ports.id, remote_ip_prefix: 'fd00::1:0/112', ethertype: 'IPv6' },
    ]);
    const admits = async (expected: number[]) => {
      await reaches('enforced', member, 'port_group', ports.id);
      expect(await inBothFamilies(inside)).toEqual([expected, expected]);
    };

    await admits([80, 443, 500, 600]);
    const overUdp = portsReached(inside.guest, target.v4, PORTS, { protocol: 'udp' });
    expect(await together(inBothFamilies(outside), overUdp)).toEqual([[[], []], []]);

    await member.changePorts('add_ports', ports.id, 8080);
    await member.changePorts('remove_ports', ports.id, 80);
    await admits([443, 500, 600, 8080]);

    await member.changePorts('remove_ports', ports.id, 443, 8080, [500, 600]);
    await admits([]);

    await member.changePorts('add_ports', ports.id, 22);
    await admits([22]);
    expect((await member.show('security_group_rule', rules[0].id)).revision_number).toBe(0);
  });

  test("a change to another project's shared groups reaches those who use them", async () => {
    const owner = await world.server.admin.addAccount();
    const ports = await owner.create('port_group', { ports: [range(80)] });
    const shared = await owner.create('security_group');
    await owner.share('port_group', ports.id, world.member.projectId);
    await owner.share('security_group', shared.id, world.member.projectId);
    const { group } = await guardWith([{ port_group_id: ports.id }]);
    await change(target, { security_groups: [group.id, shared.id] });
    expect(await portsReached(inside.guest, target.v4, PORTS)).toEqual([80]);

    await owner.changePorts('add_ports', ports.id, 443);
    await owner.addRule(shared.id, range(22));
    await reaches('enforced', owner, 'port_group', ports.id);
    await reaches('enforced', owner, 'security_group', shared.id);
    expect(await portsReached(inside.guest, target.v4, PORTS)).toEqual([22, 80, 443]);
  });

  test('a wide UDP range ends exactly at its edges', async () => {
    const ports = await world.member.create('port_group', {
      ports: [443, [3000, 60000]].map(range),
    });
    await guardWith([{ protocol: 'udp', port_group_id: ports.id }]);
    expect(await portsReached(inside.guest, target.v4, PORTS, { protocol: 'udp' })).toEqual([
      443, 3000, 8080, 60000,
    ]);
  });

  test('removing a port cuts its open connections, and no others', async () => {
    const ports = await world.member.create('port_group', { ports: [80, 443].map(range) });
    const { group } = await guardWith([{ port_group_id: ports.id }]);
    const [doomed, spared] = [
      await inside.guest.connect(target.v4, 80),
      await inside.guest.connect(target.v4, 443),
    ];
    expect(await doomed.echoes()).toBe(true);

    await world.member.changePorts('remove_ports', ports.id, 80);
    await enforced(group.id);
    expect([await doomed.echoes(), await spared.echoes()]).toEqual([false, true]);
  });

  test('ICMP rules match their type', async () => {
    const { group, rules } = await guardWith([
      { protocol: 'icmp', port_range_min: 0 },
      { protocol: 'icmp', ethertype: 'IPv6', port_range_min: 128, port_range_max: 0 },
      { protocol: 'vrrp' },
      { protocol: 'sctp', ...range([1, 100]) },
    ]);
    expect([await pings(inside.guest, target.v4), await pings(inside.guest, target.v6)]).toEqual([
      false,
      true,
    ]);
    await world.member.update('security_group_rule', rules[0].id, { port_range_min: 8 });
    await enforced(group.id);
    expect(await pings(inside.guest, target.v4)).toBe(true);
    expect(await portsReached(inside.guest, target.v4, [80])).toEqual([]);
  });

  test('a remote group admits its members and their address pairs, never a wide pair', async () => {
    const clients = await world.member.create('security_group');
    const { group } = await guardWith([{ ...range(80), remote_group_id: clients.id }]);
    const admitted = async (host: Host, source?: string) => {
      await enforced(group.id);
      return (await portsReached(host.guest, target.v4, [80], { source })).length === 1;
    };
    expect(await admitted(inside)).toBe(false);

    await change(inside, { security_groups: [clients.id] });
    await inside.guest.addAddress('10.0.3.3/24');
    const seen = await together(admitted(inside), admitted(outside), admitted(inside, '10.0.3.3'));
    expect(seen).toEqual([true, false, false]);

    await change(inside, { allowed_address_pairs: at('10.0.3.3') });
    expect(await admitted(inside, '10.0.3.3')).toBe(true);

    await change(inside, { allowed_address_pairs: at('0.0.0.0/1', '128.0.0.0/1', '0.0.0.0/0') });
    expect([await admitted(inside), await admitted(outside)]).toEqual([true, false]);

    await change(inside, { security_groups: [openEgress], allowed_address_pairs: [] });
    expect(await admitted(inside)).toBe(false);
  });

  test('an address group follows its edits, and admits nobody when empty', async () => {
    const { member } = world;
    const sources = await member.create('address_group');
    const { group } = await guardWith([{ ...range(80), remote_address_group_id: sources.id }]);
    const admitted = async (action?: string, addresses?: string[]) => {
      if (action)
        await member.ok('PUT', `/v2.0/address-groups/${sources.id}/${action}`, { addresses });
      await enforced(group.id);
      const reached = [inside, outside].map((host) => portsReached(host.guest, target.v4, [80]));
      return (await Promise.all(reached)).map((ports) => ports.length === 1);
    };
    expect(await admitted()).toEqual([false, false]);
    expect(await admitted('add_addresses', ['10.0.2.0/24', 'fd00::/8'])).toEqual([false, true]);
    expect(await admitted('remove_addresses', ['10.0.2.0/24'])).toEqual([false, false]);
  });

  test('a guest cannot send from an address that is not its own', async () => {
    await guardWith([{ ...range(80), remote_ip_prefix: '10.0.1.0/24' }]);
    await outside.guest.addAddress('10.0.1.99/32');
    const forged = () => portsReached(outside.guest, target.v4, [80], { source: '10.0.1.99' });
    expect(await forged()).toEqual([]);
    await change(outside, { allowed_address_pairs: at('10.0.1.99') });
    expect(await forged()).toEqual([80]);
    await change(outside, { allowed_address_pairs: [] });
  });

  test('egress rules limit what an interface sends', async () => {
    await guardWith([{}]);
    const sender = await world.member.create('security_group');
    for (const rule of sender.security_group_rules)
      await world.member.delete('security_group_rule', rule.id);
    await world.member.addRule(sender.id, {
      direction: 'egress',
      ...range(443),
      remote_ip_prefix: target.v4,
    });
    await change(inside, { security_groups: [sender.id] });
    expect(await portsReached(inside.guest, target.v4, PORTS)).toEqual([443]);
    await change(inside, { security_groups: [openEgress] });
  });

  test('a stateless group needs a rule for the replies', async () => {
    const { member } = world;
    const { group } = await guardWith([range(80)], { stateful: false });
    await change(inside, { security_groups: [], port_security_enabled: false });
    expect(await portsReached(inside.guest, target.v4, [80, 443])).toEqual([80]);

    for (const rule of group.security_group_rules)
      await member.delete('security_group_rule', rule.id);
    await enforced(group.id);
    expect(await portsReached(inside.guest, target.v4, [80, 443])).toEqual([]);
    await change(inside, { security_groups: [openEgress], port_security_enabled: true });
  });

  test('an interface or network that is set down passes nothing', async () => {
    const { member, network } = world;
    await guardWith([{}]);
    for (const [name, id] of [
      ['port', target.id],
      ['network', network.id],
    ]) {
      for (const admin_state_up of [false, true]) {
        await member.update(name, id, { admin_state_up });
        await waitForSwitch();
        expect(await portsReached(inside.guest, target.v4, [80])).toEqual(
          admin_state_up ? [80] : [],
        );
      }
    }
  });
}

describe('on Open vSwitch', () => {
  beforeAll(async () => furnish(await startOvsWorld()));
  testBehaviour(() => reaches('enforced', world.member, 'interface', target.id));
});

describe('on OVN', () => {
  beforeAll(async () => furnish(await startWorld()));
  afterEach(async () => {
    expect(await world.lab.readLog('controller')).not.toMatch(/error parsing/);
  });
  // A port that is set down is on no chassis, so nothing confirms it.
  testBehaviour(async () => {
    await expect
      .poll(async () => (await world.member.status('interface', target.id)).state)
      .not.toBe('pending');
    await world.lab.nbctl('--wait=hv', 'sync');
  });

  test('a rule is one ACL however many ports it has, and none when it has none', async () => {
    const { member, lab } = world;
    const ports = await member.create('port_group', { ports: [80, 443, [500, 600]].map(range) });
    const { group, rules } = await guardWith([
      { port_group_id: ports.id, remote_ip_prefix: '10.0.1.0/24' },
    ]);
    expect(await aclsOf(lab, rules[0].id)).toEqual([
      `outport == @pg_${group.id.replaceAll('-', '_')} && ip4 && ip4.src == 10.0.1.0/24 && tcp && ` +
        '(tcp.dst == {80, 443} || (tcp.dst >= 500 && tcp.dst <= 600))',
    ]);
    await member.changePorts('remove_ports', ports.id, 80, 443, [500, 600]);
    await enforced(group.id);
    expect(await aclsOf(lab, rules[0].id)).toEqual([]);
  });

  test('DHCP serves a guest that has no rules, on subnets that enable it', async () => {
    const { member, network } = world;
    await change(target, { security_groups: [] });
    await member.update('subnet', network.subnets[0], {
      dns_nameservers: ['10.0.0.53'],
      host_routes: [{ destination: '192.0.2.0/24', nexthop: '10.0.0.254' }],
    });
    await reaches('enforced', member, 'network', network.id);
    expect(await target.guest.requestDhcp()).toEqual({
      address: target.v4,
      mask: '255.255.0.0',
      router: '10.0.0.1',
      dns: ['10.0.0.53'],
    });

    await member.update('subnet', network.subnets[0], { enable_dhcp: false });
    await reaches('enforced', member, 'network', network.id);
    expect(await target.guest.requestDhcp()).toBeNull();
  });
});

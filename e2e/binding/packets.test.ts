import { beforeAll, expect, onTestFinished, test } from 'vitest';

import type { Lab } from '@/lib/lab';

import { newMark, tagged, udp } from '../flows/frames';
import { type Client, range } from '../support/client';
import { enrolHost, eventually, letPass, startAgent } from '../support/hosts';
import { pings, plugIn, portsReached } from '../support/packets';
import { addHost, type Host, reaches, startWorld, type World } from '../support/world';
import {
  addNetwork,
  addRack,
  BARE,
  DIRECT,
  HOST,
  machineOf,
  provider,
  statelessGroup,
  VIF,
} from './rack';

let world: World;
let lab: Lab;
let admin: Client;
let member: Client;

beforeAll(async () => {
  world = await startWorld();
  ({ lab, member } = world);
  ({ admin } = world.server);
  await lab.addBridge('br-wire', { failMode: 'standalone' });
  await lab.vsctl('set', 'Open_vSwitch', '.', 'external_ids:ovn-bridge-mappings=physnet1:br-wire');
  return () => world.stop();
});

/** A machine that Portcullis knows nothing of. */
function addOutsider(bridge: string, last: number, vlanTag?: number) {
  const name = `outsider-${last}`;
  const addresses = [`10.0.0.${last}/24`];
  return lab.addGuest({
    name,
    interfaceId: name,
    mac: `02:00:00:00:00:${last}`,
    addresses,
    bridge,
    vlanTag,
  });
}

const at = (last: number) => ({ fixed_ips: [{ ip_address: `10.0.0.${last}` }] });

test('the rack switch filters a direct guest, with no connection tracking', async () => {
  await lab.addBridge('br-rack', { failMode: 'standalone' });
  const rack = await addRack(admin, member, { host: lab.chassis, physnet: 'physnet2' });
  const agent = await startAgent(lab, world.server.url, rack.token);
  onTestFinished(() => agent.stop());
  const { sl, pg } = await statelessGroup(member);
  const port = await rack.place({ ...DIRECT, ...at(5), security_groups: [sl.id] });
  const refused = await rack.place({ ...DIRECT, ...at(6) });
  const [guest, outsider] = await Promise.all([
    plugIn(lab, port, 'br-rack'),
    addOutsider('br-rack', 50),
    plugIn(lab, refused, 'br-rack'),
  ]);
  await letPass(admin, rack.name, outsider.device);
  await reaches('enforced', member, 'interface', port.id);
  const reached = (last: number) =>
    portsReached(outsider, `10.0.0.${last}`, [22, 80, 443, 550, 601]);
  expect(await reached(5)).toEqual([80, 443, 550]);
  expect([await pings(outsider, '10.0.0.5'), await reached(6)]).toEqual([false, []]);
  // Its request may leave, but no rule admits the reply.
  expect(await portsReached(guest, '10.0.0.50', [80])).toEqual([]);

  const flows = await lab.run('ovs-ofctl', '-O', 'OpenFlow14', 'dump-flows', 'br-rack');
  expect(flows).not.toMatch(/ct\(|ct_/);
  const { rack_switch } = await machineOf(admin, rack.name);
  expect(rack_switch.entries).toBe(4);
  expect(rack_switch.flows).toBeGreaterThan(4);
  expect(rack_switch.flows).toBeLessThanOrEqual(flows.match(/cookie=/g)!.length);

  await member.changePorts('add_ports', pg.id, 22);
  await member.addRule(sl.id, { protocol: 'icmp' });
  await reaches('enforced', member, 'security_group', sl.id);
  expect(await reached(5)).toEqual([22, 80, 443, 550]);
  expect(await pings(guest, '10.0.0.50')).toBe(true);
  await guest.addAddress('10.0.0.77/24');
  const forged = { protocol: 'icmp', address: '10.0.0.50', source: '10.0.0.77' } as const;
  expect(await guest.probe([forged])).toEqual(['dropped']);

  expect((await admin.update('port', port.id, { [HOST]: 'nowhere' }))[VIF]).toBe('binding_failed');
  await eventually(async () => expect(await reached(5)).toEqual([]));
});

test.each([
  ['flat', undefined, 60],
  ['vlan', 42, 70],
])('a guest on a %s network is filtered against a host outside OVN', async (type, vlan, last) => {
  const network = await addNetwork(admin, member, provider(type, 'physnet1', vlan));
  const group = await member.create('security_group');
  await member.addRule(group.id, { ...range(80), remote_ip_prefix: '10.0.0.0/24' });
  const attributes = { ...at(last + 1), security_groups: [group.id], [HOST]: lab.chassis };
  const [{ v4, guest, port }, outsider, inOtherVlan] = await Promise.all([
    addHost(lab, admin, network.id, attributes),
    addOutsider('br-wire', last, vlan),
    addOutsider('br-wire', last + 2, 43),
  ]);
  expect(port[VIF]).toBe('ovs');
  await eventually(async () => expect(await portsReached(outsider, v4, [22, 80])).toEqual([80]));
  expect(await pings(guest, `10.0.0.${last}`)).toBe(true);
  expect(await portsReached(inOtherVlan, v4, [80])).toEqual([]);
});

test("a VLAN-transparent network carries a guest's tags, and no tag gets past the rules", async () => {
  const network = await addNetwork(admin, member, { vlan_transparent: true });
  const group = await member.create('security_group');
  await member.addRule(group.id, { protocol: 'udp', ...range(53) });
  // The sender is unfiltered, since a pin would stop what is not IP before any ACL saw it.
  const senderAndReceiver = [BARE, { security_groups: [group.id] }];
  const [a, b] = (await Promise.all(
    senderAndReceiver.map((given) => addHost(lab, member, network.id, given)),
  )) as [Host, Host];
  const [from, to] = await Promise.all([a.guest.openWire(), b.guest.openWire()]);
  const frameTo = (port: number, mark: Buffer, ...tags: number[]) =>
    tags.reduce(
      tagged,
      udp({ mac: a.guest.mac, ip: a.v4 }, { mac: b.guest.mac, ip: b.v4, port }, mark),
    );

  const [admitted, forbidden] = [newMark(), newMark()];
  await from.send([
    frameTo(54, forbidden, 7),
    frameTo(54, forbidden, 7, 7),
    frameTo(54, forbidden, 7, 7, 7),
    frameTo(53, admitted, 7),
  ]);
  await eventually(async () => expect(await to.count(admitted)).toBe(1));
  expect(await to.count(forbidden)).toBe(0);
});

test('a guest whose binding fails is cut off, on OVN and on a bridge', async () => {
  await lab.addBridge('br-plain', { failMode: 'standalone' });
  const host = await enrolHost(admin, 'plain', { 'br-plain': world.network.id });
  const agent = await startAgent(lab, world.server.url, host.token);
  onTestFinished(() => agent.stop());
  const [a, b] = await Promise.all([world.addHost(at(80)), world.addHost(at(81))]);
  const onBridge = await admin.create('port', {
    network_id: world.network.id,
    ...at(82),
    [HOST]: 'plain',
  });
  const [guest, outsider] = await Promise.all([
    plugIn(lab, onBridge, 'br-plain'),
    addOutsider('br-plain', 83),
  ]);
  await letPass(admin, host.name, outsider.device);
  await reaches('enforced', member, 'interface', onBridge.id);
  const talk = () => Promise.all([pings(a.guest, b.v4), pings(guest, '10.0.0.83')]);
  expect(await talk()).toEqual([true, true]);

  for (const { id } of [a, onBridge]) {
    await admin.update('port', id, { [HOST]: 'nowhere' });
    expect(await member.status('interface', id)).toMatchObject({ state: 'failed' });
  }
  await eventually(async () => expect(await talk()).toEqual([false, false]));
});

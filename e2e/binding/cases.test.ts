import { beforeAll, expect, test, vi } from 'vitest';

import { type Client, ingress, outcome, range } from '../support/client';
import { enrolHost, eventually } from '../support/hosts';
import { reaches, startWorld, type World } from '../support/world';
import {
  addNetwork,
  addRack,
  BARE,
  bindingOf,
  DIRECT,
  driversOf,
  HOST,
  machineOf,
  provider,
  statelessGroup,
  unique,
  VIF,
} from './rack';

let world: World;
let admin: Client;
let member: Client;
let web: { security_groups: string[] };

beforeAll(async () => {
  world = await startWorld();
  ({ member } = world);
  ({ admin } = world.server);
  web = { security_groups: [(await member.create('security_group')).id] };
  return () => world.stop();
});

/** A live chassis with an SR-IOV NIC, both on one physical network, cabled to a switch of 8. */
async function h1() {
  const [host, physnet] = [unique('h1'), unique('physnet')];
  await world.lab.addSilentChassis(host);
  await world.lab.sbctl('set', 'Chassis', host, `other_config:ovn-bridge-mappings="${physnet}:br"`);
  await eventually(async () =>
    expect((await machineOf(admin, host)).drivers).toMatchObject([{ physnets: [physnet] }]),
  );
  const rack = await addRack(admin, member, { host, physnet });
  const where = { physical_network: physnet };
  return { ...rack, dynamicVlans: () => world.server.runtime.db.dynamicSegment.count({ where }) };
}

const hasSwitchPort = async ({ id }: { id: string }) =>
  (await world.lab.nbctl('find', 'Logical_Switch_Port', `name="${id}"`)) !== '';
const messageOf = ({ body }) => body.NeutronError.message;

test('a direct interface binds only while it asks for nothing, and never gets an OVN port', async () => {
  const { place, physnet } = await h1();
  const { id: network_id } = await addNetwork(admin, member, provider('vlan', physnet, 7));
  const bare = await place({ network_id, ...DIRECT, ...BARE });
  expect(bare).toMatchObject({ [VIF]: 'hw_veb', 'binding:vif_details': { vlan: '7' } });
  expect(bare.security_groups).toEqual([]);
  const grouped = await place({ network_id, ...DIRECT, ...web });
  expect([grouped[VIF], await driversOf(admin, grouped)]).toEqual(['binding_failed', []]);
  const hostless = await place({ network_id, ...DIRECT, [HOST]: '' });
  expect(hostless[VIF]).toBe('unbound');

  const added = await member.tryUpdate('port', bare.id, { port_security_enabled: true, ...web });
  expect(outcome(added)).toBe('409 NotEnforceable');
  expect(messageOf(added)).toMatch(/security-group .* sriovnicswitch: an SR-IOV NIC filters/);
  expect(await member.show('port', bare.id)).toMatchObject(BARE);
  expect(outcome(await member.tryUpdate('port', grouped.id, BARE))).toBe('403 PolicyNotAuthorized');
  const retyped = await admin.tryUpdate('port', bare.id, { 'binding:vnic_type': 'normal' });
  expect(outcome(retyped)).toBe('409 PortBound');

  const normal = await place({ network_id, ...web });
  await reaches('applied', member, 'interface', normal.id);
  const ports = [bare, grouped, hostless, normal];
  expect(await Promise.all(ports.map(hasSwitchPort))).toEqual([false, false, false, true]);
  const statuses = await Promise.all(ports.map(({ id }) => member.status('interface', id)));
  expect(statuses.map(({ state }) => state)).toEqual(['no_switch', 'failed', 'pending', 'applied']);
  expect((await admin.update('port', grouped.id, BARE))[VIF]).toBe('hw_veb');
});

test('what OVN enforces costs the switch nothing, and a VLAN goes with its last user', async () => {
  const { place, entries, dynamicVlans, physnet } = await h1();
  const { sl } = await statelessGroup(member);
  const [first, second] = [await place(web), await place({ security_groups: [sl.id] })];
  expect([first[VIF], await driversOf(admin, first)]).toEqual(['ovs', ['tor', 'ovn']]);
  expect([await entries(), await dynamicVlans()]).toEqual([0, 1]);
  const takeIt = () => admin.tryCreate('network', provider('vlan', physnet, 1000));

  await member.delete('port', first.id);
  expect(outcome(await takeIt())).toBe('409 VlanIdInUse');
  await admin.update('port', second.id, { [HOST]: '' });
  expect(outcome(await takeIt())).toBe('201');
  expect((await bindingOf(admin, await place(web))).placement.vlan).toBe(1001);
});

test('the switch takes stateless groups; a candidate that loses leaves nothing behind', async () => {
  const { place, entries, dynamicVlans, name, host, physnet } = await h1();
  const refused = await place({ ...DIRECT, ...web });
  expect([refused[VIF], await dynamicVlans()]).toEqual(['binding_failed', 0]);
  const told = await bindingOf(member, refused);
  expect(told.attempts).toMatchObject([
    { drivers: ['tor', 'sriovnicswitch'], outcome: 'rejected', extension: 'security-group' },
  ]);
  expect(told.attempts[0].objections[1].reason).toContain('stateful');
  const all = [told, await member.show('port', refused.id), await member.list('network')];
  expect(JSON.stringify(all)).not.toMatch(new RegExp(`${name}|${host}|${physnet}|vxlan`));

  const transparent = { ...provider('vxlan'), vlan_transparent: true };
  const { id: network_id } = await addNetwork(admin, member, transparent);
  await admin.ok('POST', `/api/v1/hosts/${name}/mappings`, { network_id, bridge: 'br-other' });
  const { attempts, levels } = await bindingOf(admin, await place({ network_id, ...web }));
  expect(attempts).toContainEqual(expect.objectContaining({ extension: 'vlan-transparent' }));
  expect([levels, await dynamicVlans()]).toEqual([[{ driver: 'ovn', segment: 'vxlan' }], 0]);

  const { sl } = await statelessGroup(member);
  const retried = await member.update('port', refused.id, { security_groups: [sl.id] });
  expect(await driversOf(member, retried)).toEqual(['tor', 'sriovnicswitch']);
  expect([await entries(), await dynamicVlans()]).toEqual([4, 1]);
});

test('rules and groups that the switch could not follow are refused whole', async () => {
  const { place, entries } = await h1();
  const { sl, pg } = await statelessGroup(member);
  const port = await place({ ...DIRECT, security_groups: [sl.id] });
  const remote_ip_prefix = '10.0.0.0/8';
  await member.addRule(sl.id, { ...range(22), remote_ip_prefix });
  expect(await entries()).toBe(5);

  const security_group_rules = [
    ingress(sl.id, { protocol: 'udp', port_group_id: pg.id, remote_ip_prefix }),
    ingress(sl.id, { protocol: 'icmp' }),
  ];
  for (const query of ['?dry_run=true', '']) {
    const path = `/v2.0/security-group-rules${query}`;
    const refusal = await member.call('POST', path, { security_group_rules });
    expect(outcome(refusal)).toBe('409 NotEnforceable');
    expect(messageOf(refusal)).toMatch(/security-group .* tor: .* 9 entries, and its budget is 8/);
  }
  expect((await member.show('security_group', sl.id)).security_group_rules).toHaveLength(3);

  expect(messageOf(await member.tryUpdate('port', port.id, web))).toContain('stateful');
  expect((await member.show('port', port.id)).security_groups).toEqual([sl.id]);
  await member.update('port', port.id, { security_groups: [] });
  expect([await driversOf(admin, port), await entries()]).toEqual([['tor', 'sriovnicswitch'], 0]);
});

test("another project's port group grows only as far as the budget, and learns nothing", async () => {
  const { place, entries, name } = await h1();
  const lender = await admin.addAccount();
  const { sl, pg } = await statelessGroup(member, lender);
  const port = await place({ ...DIRECT, name: 'secret', security_groups: [sl.id] });
  await lender.changePorts('add_ports', pg.id, 22, 25, 53, 8080);
  expect(await entries()).toBe(8);

  const refusal = await lender.changePorts('add_ports', pg.id, 9090);
  expect(messageOf(refusal)).toMatch(/in another project.* tor: .* 9 entries/);
  expect(JSON.stringify(refusal.body)).not.toMatch(RegExp(`secret|${port.id}|${sl.id}|${name}`));
  expect((await lender.show('port_group', pg.id)).ports).toHaveLength(7);
  await lender.changePorts('remove_ports', pg.id, 25);
  expect(await entries()).toBe(7);
  await lender.changePorts('add_ports', pg.id, 9090);
  expect(await entries()).toBe(8);
});

test('an operator cannot take away what a binding rests on', async () => {
  const { place, wire, switchPath, name, network } = await h1();
  const { sl } = await statelessGroup(member);
  await place({ ...DIRECT, security_groups: [sl.id] });
  const attempts = [
    await wire({ vepa: false }),
    await admin.call('PUT', switchPath, { budget: 3 }),
    await wire({ rack_switch: null, rack_physnet: null }),
    await admin.call('DELETE', switchPath),
    await admin.call('DELETE', `/api/v1/hosts/${name}/mappings/${network.id}`),
    await admin.call('DELETE', `/api/v1/hosts/${name}`),
  ];
  const expected = [...Array(2).fill('409 NotEnforceable'), ...Array(4).fill('409 HostInUse')];
  expect(attempts.map(outcome)).toEqual(expected);
  expect(outcome(await admin.call('PUT', switchPath, { budget: 4 }))).toBe('200');
});

test('a dead agent takes no new interface and loses none, and /v2.0/agents says so', async () => {
  const network = await member.createNetwork('10.0.0.0/24');
  const { id, name } = await enrolHost(admin, unique('ovs'), { 'br-a': network.id });
  const place = () => admin.create('port', { network_id: network.id, [HOST]: name });
  const { agentReport } = world.server.runtime.db;
  await agentReport.create({ data: { host_id: id, seen_at: new Date(Date.now() - 30_000) } });
  const early = await place();
  const listed = { id, agent_type: 'Open vSwitch agent', alive: true };
  expect(await admin.list('agent', `host=${name}`)).toMatchObject([listed]);

  const data = { seen_at: new Date(Date.now() - 76_000) };
  await agentReport.update({ where: { host_id: id }, data });
  expect((await place())[VIF]).toBe('binding_failed');
  expect((await admin.update('port', early.id, { name: 'kept' }))[VIF]).toBe('ovs');
  expect(await admin.show('agent', id)).toMatchObject({ alive: false });
  const chassis = await admin.list('agent', `host=${world.lab.chassis}&alive=True`);
  expect(chassis).toMatchObject([{ agent_type: 'OVN Controller agent' }]);
});

test("a change to a group loads none of its members that a host's own switch enforces", async () => {
  const { place } = await h1();
  const { sl } = await statelessGroup(member);
  await place({ security_groups: [sl.id] });
  const revalidation = await import('@/lib/resources/binding/revalidate');
  const spy = vi.spyOn(revalidation, 'revalidate');
  await member.addRule(sl.id, range(22));
  expect(await world.server.runtime.db.binding.count({ where: spy.mock.lastCall![1] })).toBe(0);
  await place({ ...DIRECT, security_groups: [sl.id] });
  await member.addRule(sl.id, range(23));
  expect(await world.server.runtime.db.binding.count({ where: spy.mock.lastCall![1] })).toBe(1);
  spy.mockRestore();
});

import { afterAll, beforeAll, expect, test } from 'vitest';

import { HEARTBEAT_MS } from '@/lib/runtime/status-watch';

import { range } from '../support/client';
import { portsReached } from '../support/packets';
import { ovnOf, startTestServer } from '../support/server';
import { type Host, reaches, startWorld, type World } from '../support/world';

let world: World;
let group: string;
let target: Host;
let sender: Host;

const status = () => world.member.status('security_group', group);
const becomes = (state: string) => reaches(state, world.member, 'security_group', group);

beforeAll(async () => {
  world = await startWorld({ database: 'embedded' });
  group = (await world.member.create('security_group')).id;
  sender = await world.addHost();
});

afterAll(() => world?.stop());

test('with no interface on a chassis, a group is applied and never enforced', async () => {
  const { member, network, lab } = world;
  const unplugged = await member.create('port', {
    network_id: network.id,
    security_groups: [group],
  });
  await becomes('applied');
  await lab.nbctl('--wait=hv', 'sync');
  expect(await status()).toMatchObject({ state: 'applied', confirmed: [], lagging: [] });
  expect((await member.show('port', unplugged.id)).status).toBe('DOWN');

  target = await world.addHost({ security_groups: [group] });
  expect(await status()).toMatchObject({ state: 'enforced', confirmed: ['lab'] });
  expect((await member.show('port', target.id)).status).toBe('ACTIVE');
});

test.each(['controller', 'northd'] as const)(
  'a frozen %s holds a change at applied',
  async (daemon) => {
    const rule = await world.member.addRule(group, range(80));
    await becomes('enforced');

    await world.lab.pauseDaemon(daemon);
    await world.member.delete('security_group_rule', rule.id);
    await becomes('applied');
    expect(await portsReached(sender.guest, target.v4, [80])).toEqual([80]);
    expect(await status()).toMatchObject({ state: 'applied', lagging: ['lab'] });
    expect((await world.member.status('interface', sender.id)).state).toBe('enforced');

    await world.lab.resumeDaemon(daemon);
    await becomes('enforced');
    expect(await portsReached(sender.guest, target.v4, [80])).toEqual([]);
  },
);

test('an interface that leaves a group is not enforced until its chassis has seen that', async () => {
  const leaver = await world.addHost({ security_groups: [group] });
  await world.lab.pauseDaemon('controller');
  await world.member.update('port', leaver.id, { security_groups: [] });
  await expect
    .poll(() => world.member.status('interface', leaver.id))
    .toMatchObject({ lagging: ['lab'] });
  await world.lab.resumeDaemon('controller');
  await reaches('enforced', world.member, 'interface', leaver.id);
});

test('a dead chassis is named, and holds back only what it holds', async () => {
  const { member, network, lab } = world;
  const dead = await lab.addSilentChassis('dead');
  await member.addRule(group, range(81));
  await becomes('enforced');

  const stranded = await member.create('port', {
    network_id: network.id,
    security_groups: [group],
  });
  await dead.bind(stranded.id);
  await expect
    .poll(status)
    .toMatchObject({ state: 'applied', confirmed: ['lab'], lagging: ['dead'] });
  await reaches('enforced', member, 'interface', target.id);

  await member.delete('port', stranded.id);
  await expect.poll(status).toMatchObject({ state: 'applied', lagging: ['dead'] });
  await dead.remove();
  const retire = () => world.server.admin.call('DELETE', '/api/v1/chassis/dead');
  await expect.poll(retire).toMatchObject({ status: 204 });
  await becomes('enforced');
});

test('with OVN down, writes are saved as pending and go out when it returns', async () => {
  const { member, lab } = world;
  await lab.stopDaemon('nb');
  await member.addRule(group, range(443));
  await becomes('pending');
  expect((await member.ok('GET', '/api/v1/status')).health).toMatchObject({
    northbound: 'unreachable',
  });
  expect(await portsReached(sender.guest, target.v4, [443])).toEqual([]);

  await lab.startDaemon('nb');
  await becomes('enforced');
  expect(await portsReached(sender.guest, target.v4, [443])).toEqual([443]);
});

test('without the southbound database nothing is called enforced', async () => {
  await world.lab.stopDaemon('sb');
  await becomes('applied');
  await world.lab.startDaemon('sb');
  await becomes('enforced');

  const blind = await startTestServer({
    ovn: { ...ovnOf(world.lab), southbound: undefined, share: true },
  });
  const { id } = await blind.admin.create('security_group');
  await reaches('applied', blind.admin, 'security_group', id);
  expect((await blind.admin.status('security_group', id)).reason).toMatch(/southbound/);
  await blind.stop();
});

test('without OVN the status says that there is no switch', async () => {
  const alone = await startTestServer();
  const { id } = await alone.admin.create('security_group');
  expect((await alone.admin.status('security_group', id)).state).toBe('no_switch');
  await alone.stop();
});

test('a change is announced on the event stream', async () => {
  const { url, token } = world.member;
  const response = await fetch(`${url}/api/v1/events`, { headers: { 'x-auth-token': token! } });
  const events = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  await events.read();
  await world.member.addRule(group, range(82));
  expect((await events.read()).value).toContain('event: changed');
  await events.cancel();
});

test("the event stream tells nothing of another project's writes", async () => {
  const other = await world.server.admin.addAccount();
  const { id } = await other.create('security_group');
  await becomes('enforced');
  await world.lab.nbctl('--wait=hv', 'sync');

  const opened = Date.now();
  const { url, token } = world.member;
  const response = await fetch(`${url}/api/v1/events`, { headers: { 'x-auth-token': token! } });
  const events = response.body!.getReader();
  await events.read();
  let heard = 0;
  const hearing = (async () => {
    while (!(await events.read()).done) heard++;
  })();
  for (let port = 1; port <= 10; port++) {
    await other.addRule(id, range(port));
    await reaches('applied', other, 'security_group', id);
    await world.lab.nbctl('--wait=hv', 'sync');
  }
  await events.cancel();
  await hearing;
  expect(heard).toBeLessThanOrEqual((Date.now() - opened) / HEARTBEAT_MS);
});

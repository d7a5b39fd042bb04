import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

import { range } from '../support/client';
import { portsReached } from '../support/packets';
import { addHost, reaches, startWorld, type World } from '../support/world';

let world: World;

beforeAll(async () => void (world = await startWorld()));
afterAll(() => world?.stop());

async function setOption(name: string, value: string) {
  // A chassis that is told not to confirm would be waited for in vain.
  const wait = name === 'default_acl_drop' ? '--wait=hv' : '--wait=sb';
  await world.lab.nbctl(wait, 'set', 'NB_Global', '.', `options:${name}=${value}`);
  const unset = () => world.lab.nbctl('--wait=hv', 'remove', 'NB_Global', '.', 'options', name);
  onTestFinished(async () => void (await unset()));
  return unset;
}

test('under default_acl_drop, rules mean what they mean without it', async () => {
  const { lab, member } = world;
  const group = await member.create('security_group');
  await member.addRule(group.id, range(80));
  await member.addRule(group.id, { ...range(80), ethertype: 'IPv6' });
  const target = await world.addHost({ security_groups: [group.id] });
  const sender = await world.addHost();
  await lab.nbctl('ls-add', 'theirs', '--', 'lsp-add', 'theirs', 'their-port');
  const lowestAcls = () => lab.nbctl('--bare', '--columns=_uuid', 'find', 'ACL', 'priority=0');
  expect(await lowestAcls()).toBe('');

  const unset = await setOption('default_acl_drop', 'true');
  await reaches('enforced', member, 'interface', target.id);
  // Neither guest has resolved the other yet, so ARP and neighbour discovery must pass too.
  for (const address of [target.v4, target.v6]) {
    expect(await portsReached(sender.guest, address, [22, 80])).toEqual([80]);
  }
  expect(await sender.guest.requestDhcp()).toMatchObject({ address: sender.v4 });

  const later = await member.createNetwork('10.1.0.0/24');
  const unfiltered = { port_security_enabled: false, security_groups: [] };
  const one = await addHost(lab, member, later.id, unfiltered);
  const other = await addHost(lab, member, later.id, unfiltered);
  expect(await portsReached(one.guest, other.v4, [22])).toEqual([22]);
  expect(await lab.nbctl('acl-list', 'theirs')).toBe('');

  await unset();
  await expect.poll(lowestAcls).toBe('');
  await reaches('enforced', member, 'interface', target.id);
  expect(await portsReached(sender.guest, target.v4, [22, 80])).toEqual([80]);
});

test('where chassis are set not to confirm, the status says so', async () => {
  const { lab, member } = world;
  const group = await member.create('security_group');
  const port = await member.create('port', {
    network_id: world.network.id,
    security_groups: [group.id],
  });
  await setOption('enable_chassis_nb_cfg_update', 'false');
  // Only OVN 25.09 and later heed the option, so this chassis stands in for one that does.
  const mute = await lab.addSilentChassis('mute');
  onTestFinished(() => mute.remove());
  await mute.bind(port.id);

  await expect
    .poll(() => member.status('security_group', group.id))
    .toMatchObject({
      state: 'applied',
      reason: expect.stringContaining('enable_chassis_nb_cfg_update'),
    });
  const { health } = await member.ok('GET', '/api/v1/status');
  expect(health.problem).toMatch(/ovn-nbctl remove NB_Global/);
});

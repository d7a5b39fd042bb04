import { expect, onTestFinished, test } from 'vitest';

import { range } from '../support/client';
import { portsReached } from '../support/packets';
import { addHost, reaches, startWorld } from '../support/world';

test('an interface with no address can use none, once its network has a subnet', async () => {
  const { lab, member, stop } = await startWorld();
  onTestFinished(stop);
  const network = await member.create('network');
  const group = await member.create('security_group');
  await member.addRule(group.id, range(22));
  const add = async (address: string) => {
    const host = await addHost(lab, member, network.id, { security_groups: [group.id] });
    await host.guest.addAddress(`${address}/24`);
    return host;
  };
  const [sender, target] = [await add('10.5.0.1'), await add('10.5.0.2')];
  const reached = async () => {
    for (const { id } of [sender, target]) await reaches('enforced', member, 'interface', id);
    return portsReached(sender.guest, '10.5.0.2', [22, 23]);
  };
  expect(await reached()).toEqual([22]);

  await member.create('subnet', { network_id: network.id, cidr: '10.5.0.0/24', ip_version: 4 });
  await member.update('port', target.id, { fixed_ips: [{ ip_address: '10.5.0.2' }] });
  expect(await reached()).toEqual([]);
  await member.update('port', sender.id, { allowed_address_pairs: [{ ip_address: '10.5.0.1' }] });
  expect(await reached()).toEqual([22]);
});

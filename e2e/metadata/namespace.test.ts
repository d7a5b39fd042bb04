import { rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';

import { expect, onTestFinished, test } from 'vitest';

import { startMetadata } from '@/lib/agent/metadata';

import { BRIDGE, manifest, startSwitch } from '../flows/support';
import { addListener, curl } from './support';

const [GUEST, SERVICE] = ['10.42.1.10', '10.42.1.254'];

test('a listener follows its namespace when that comes late, and when it is made anew', async () => {
  const world = await startSwitch();
  onTestFinished(() => world.stop());
  const { lab, host } = world;
  const mac = '52:54:00:00:00:10';
  const place = { name: 'a', interfaceId: 'a', bridge: BRIDGE };
  const a = await lab.addGuest({ ...place, mac, addresses: [`${GUEST}/24`] });
  const pin = { tap: a.device, bridge: BRIDGE, allowedMac: mac, allowedIps: [GUEST] };
  await host.apply([manifest('a', { ...pin, defaultEgress: 'drop' })]);

  const namespace = join(lab.dir, 'netns');
  const said: string[] = [];
  const service = await startMetadata(host, {
    listeners: [{ bridge: BRIDGE, address: SERVICE, port: 80, namespace }],
    requiresTokens: false,
    say: (line) => said.push(line),
  });
  onTestFinished(() => service.close());
  expect(said.join('\n')).toMatch(/cannot listen.*ENOENT/);

  for (const times of [1, 2]) {
    // As the manual sets it up: a single address, and every guest on the link.
    const made = await addListener(lab, BRIDGE, [`${SERVICE}/32`]);
    await symlink(made.namespace, namespace);
    await expect.poll(() => said.filter((line) => /: listening/.test(line))).toHaveLength(times);
    await lab.appctl('revalidator/purge');
    expect((await curl(a, `http://${SERVICE}/latest/meta-data/instance-id`)).body).toBe('a');

    // The old socket keeps the namespace alive, and so the name of its device taken.
    await lab.run('ip', 'link', 'delete', made.guest.device);
    await made.guest.remove();
    await rm(namespace);
  }
});

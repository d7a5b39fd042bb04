import { expect, onTestFinished, test } from 'vitest';

import { startLab } from '@/lib/lab';

import { layCable } from '../support/cable';
import { range } from '../support/client';
import { portsReached } from '../support/packets';
import { startPostgres } from '../support/postgres';
import { ovnOf, startTestServer } from '../support/server';
import { addHost, reaches } from '../support/world';

test("a stalled chassis's number from before a wipe confirms nothing", async () => {
  const [lab, postgres] = await Promise.all([startLab(), startPostgres()]);
  const cable = await layCable(() => lab.southbound.replace('unix:', ''));
  const settings = {
    databaseUrl: await postgres.createDatabase(),
    ovn: { ...ovnOf(lab), southbound: `tcp:127.0.0.1:${cable.port}` },
  };
  let server = await startTestServer(settings);
  onTestFinished(async () => {
    await server.stop();
    await Promise.all([cable.close(), lab.stop(), postgres.stop()]);
  });
  const network = await server.admin.createNetwork('10.0.0.0/24');
  const group = await server.admin.create('security_group');
  const rule = await server.admin.addRule(group.id, range(80));
  const sender = await addHost(lab, server.admin, network.id);
  const target = await addHost(lab, server.admin, network.id, { security_groups: [group.id] });
  const status = () => server.admin.status('interface', target.id);
  const numberOf = async (column: string) => +(await lab.nbctl('get', 'NB_Global', '.', column));
  const stale = await numberOf('nb_cfg');

  await lab.pauseDaemon('controller');
  await lab.stopDaemon('northd');
  await server.admin.delete('security_group_rule', rule.id);
  await server.stop();
  await lab.wipeNorthbound();
  // The new server starts counting again before it has seen how far the chassis had got.
  cable.reset();
  server = await startTestServer(settings);
  await reaches('applied', server.admin, 'interface', target.id);
  await lab.startDaemon('northd');
  cable.mend();
  await expect.poll(status).toMatchObject({ lagging: ['lab'] });

  await server.admin.create('address_group');
  await expect.poll(() => numberOf('sb_cfg')).toBeGreaterThan(stale);
  expect(await portsReached(sender.guest, target.v4, [80])).toEqual([80]);
  expect(await status()).toMatchObject({ state: 'applied', lagging: ['lab'] });

  await lab.resumeDaemon('controller');
  await reaches('enforced', server.admin, 'interface', target.id);
  expect(await portsReached(sender.guest, target.v4, [80])).toEqual([]);
});

// Upgrades a running release, the server first: see release.config.ts.
import { join } from 'node:path';

import { expect, onTestFinished, test } from 'vitest';

import { startLab } from '@/lib/lab';

import { startPostgres } from '../support/postgres';
import { expectChangesEnforced, untilTakenOver } from './checks';
import { releasePrefix, runAgent, runRelease, serve } from './run-release';
import { watchPaths } from './watch';

test.each(['embedded', 'postgresql'])('a running release upgrades on %s', async (database) => {
  const [lab, postgres] = await Promise.all([startLab(), startPostgres()]);
  onTestFinished(async () => void (await Promise.all([lab.stop(), postgres.stop()])));
  const installation = {
    lab,
    dataDir: join(lab.dir, 'data'),
    stateDir: join(lab.dir, 'agent'),
    databaseUrl: database === 'postgresql' ? await postgres.createDatabase() : undefined,
  };
  const old = await runRelease(installation, releasePrefix());
  let { server, agent } = old;
  onTestFinished(async () => void (await Promise.all([agent.stop(), server.stop()])));
  const site = { lab, guests: old.guests, facts: old };
  const watch = await watchPaths(old.guests, lab.dir);

  await server.stop();
  server = await serve({ ...installation, port: new URL(server.url).port });
  // The release's token is still good, and so is its agent.
  await untilTakenOver(site, old.admin);
  await agent.stop();
  agent = runAgent(installation, server.url, old.hostToken);
  await untilTakenOver(site, old.admin);

  expect((await watch.stop()).faults).toEqual([]);
  await expectChangesEnforced(site, old.admin);
});

// The chassis stalls with port 80 open, and the northbound database then loses its count.
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';

import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

import { HIGHEST_SEQUENCE } from '@/lib/backends/ovn/sequence';
import { type Lab, startLab } from '@/lib/lab';

import { layCable } from '../support/cable';
import { range } from '../support/client';
import { portsReached } from '../support/packets';
import { type Postgres, startPostgres } from '../support/postgres';
import { ovnOf, startTestServer } from '../support/server';
import { addHost, reaches } from '../support/world';

const WRITES_LOST = 5;
const MICROSECONDS = 1.8e15;
const NANOSECONDS = 1.8e18;

let postgres: Postgres;

beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres?.stop());

const wipe = (lab: Lab) => lab.wipeNorthbound();
const keepCopy = (lab: Lab) => copyFile(join(lab.dir, 'nb.db'), join(lab.dir, 'older.db'));

async function restore(lab: Lab) {
  await lab.stopDaemon('nb');
  await copyFile(join(lab.dir, 'older.db'), join(lab.dir, 'nb.db'));
  await lab.startDaemon('nb');
}

test.each([
  { name: 'a wipe and a restart', lose: wipe, restarts: true },
  { name: 'a restore', lose: restore },
  { name: 'a restore and a restart', lose: restore, restarts: true },
])("a stalled chassis's number confirms nothing after $name", async (example) => {
  const lab = await startLab();
  const cable = await layCable(() => lab.southbound.replace('unix:', ''));
  const settings = {
    databaseUrl: await postgres.createMigratedDatabase(),
    ovn: { ...ovnOf(lab), southbound: `tcp:127.0.0.1:${cable.port}` },
  };
  let server = await startTestServer(settings);
  onTestFinished(async () => {
    await server.stop();
    await Promise.all([cable.close(), lab.stop()]);
  });
  const network = await server.admin.createNetwork('10.0.0.0/24');
  const group = await server.admin.create('security_group');
  const sender = await addHost(lab, server.admin, network.id);
  const target = await addHost(lab, server.admin, network.id, { security_groups: [group.id] });
  const status = () => server.admin.status('interface', target.id);
  const numberOf = async (column: string) => +(await lab.nbctl('get', 'NB_Global', '.', column));
  const write = async (count: number) => {
    for (let done = 0; done < count; done++) {
      const { id } = await server.admin.create('security_group');
      await reaches('applied', server.admin, 'security_group', id);
    }
  };
  const restart = async (meanwhile?: () => Promise<void>) => {
    await server.stop();
    await meanwhile?.();
    server = await startTestServer(settings);
  };

  await keepCopy(lab);
  // From here on, no server sees how far the chassis gets.
  cable.reset();
  // The chassis gets so far that a leap made blind lands below it, and others' counting passes it.
  await lab.nbctl('set', 'NB_Global', '.', `nb_cfg=${(await numberOf('nb_cfg')) + 300_000}`);
  await write(WRITES_LOST);
  const rule = await server.admin.addRule(group.id, range(80));
  await reaches('applied', server.admin, 'interface', target.id);
  await lab.nbctl('--wait=hv', 'sync');
  await lab.pauseDaemon('controller');
  await lab.stopDaemon('northd');
  await server.admin.delete('security_group_rule', rule.id);
  await (example.restarts ? restart(() => example.lose(lab)) : example.lose(lab));

  await write(4 * WRITES_LOST);
  const stalledAt = +(await lab.sbctl('get', 'Chassis_Private', 'lab', 'nb_cfg'));
  await lab.nbctl('set', 'NB_Global', '.', `nb_cfg=${stalledAt}`);
  await lab.startDaemon('northd');
  const issued = await numberOf('nb_cfg');
  await expect.poll(() => numberOf('sb_cfg')).toBe(issued);
  cable.mend();
  await expect.poll(async () => (await status()).reason).not.toMatch(/cannot be reached/);
  expect(await portsReached(sender.guest, target.v4, [80])).toEqual([80]);
  expect(await status()).toMatchObject({ state: 'applied', lagging: ['lab'] });

  await lab.resumeDaemon('controller');
  await reaches('enforced', server.admin, 'interface', target.id);
  expect(await portsReached(sender.guest, target.v4, [80])).toEqual([]);
});

test('a restore that takes back only the count is confirmed anew', async () => {
  const lab = await startLab();
  const server = await startTestServer({
    databaseUrl: await postgres.createMigratedDatabase(),
    ovn: ovnOf(lab),
  });
  onTestFinished(async () => {
    await server.stop();
    await lab.stop();
  });
  const { admin } = server;
  const network = await admin.createNetwork('10.0.0.0/24');
  const target = await addHost(lab, admin, network.id);
  await lab.nbctl('--wait=hv', 'sync');
  await keepCopy(lab);

  // The chassis may have taken someone's edit under the copy's number, and never seen the repair.
  await lab.pauseDaemon('controller');
  await lab.nbctl('clear', 'Logical_Switch_Port', target.id, 'port_security');
  const status = () => admin.status('interface', target.id);
  await expect.poll(status).toMatchObject({ lagging: ['lab'] });
  await lab.stopDaemon('nb');
  await reaches('pending', admin, 'interface', target.id);
  await restore(lab);
  await expect.poll(async () => (await status()).state).not.toBe('pending');
  expect(await status()).toMatchObject({ state: 'applied', lagging: ['lab'] });

  await lab.resumeDaemon('controller');
  await reaches('enforced', admin, 'interface', target.id);
});

/** A guest that admits nothing, on a server that can be stopped and started. */
async function startSite() {
  const lab = await startLab();
  const settings = { databaseUrl: await postgres.createMigratedDatabase(), ovn: ovnOf(lab) };
  let server = await startTestServer(settings);
  onTestFinished(async () => {
    await server.stop();
    await lab.stop();
  });
  const network = await server.admin.createNetwork('10.0.0.0/24');
  const group = await server.admin.create('security_group');
  const { id } = await addHost(lab, server.admin, network.id, { security_groups: [group.id] });
  return {
    lab,
    id,
    addRule: (port: number) => server.admin.addRule(group.id, range(port)),
    status: () => server.admin.status('interface', id),
    reaches: (state: string) => reaches(state, server.admin, 'interface', id),
    async restart(meanwhile: () => Promise<void>) {
      await server.stop();
      await meanwhile();
      server = await startTestServer(settings);
    },
  };
}

test("a restore that leaves nothing to write is not confirmed by others' counting", async () => {
  const { lab, id, status, reaches, restart } = await startSite();
  await restart(async () => {
    await lab.nbctl('--wait=hv', 'sync');
    await keepCopy(lab);
    await lab.nbctl('--wait=hv', 'clear', 'Logical_Switch_Port', id, 'port_security');
    await lab.pauseDaemon('controller');
    await restore(lab);
  });
  const stalledAt = +(await lab.sbctl('get', 'Chassis_Private', 'lab', 'nb_cfg'));
  const issued = async () => +(await lab.nbctl('get', 'NB_Global', '.', 'nb_cfg'));
  await expect.poll(issued).toBeGreaterThan(stalledAt);

  await lab.nbctl('--wait=sb', 'sync');
  await expect.poll(status).toMatchObject({ state: 'applied', lagging: ['lab'] });

  await lab.resumeDaemon('controller');
  await reaches('enforced');
});

const countOf = async (lab: Lab) => +(await lab.nbctl('get', 'NB_Global', '.', 'nb_cfg'));

test('the count stays within 31 bits, and starts again before it would leave them', async () => {
  const { lab, addRule, status, reaches } = await startSite();
  expect(await countOf(lab)).toBeLessThan(2 ** 31);

  await lab.nbctl('set', 'NB_Global', '.', `nb_cfg=${HIGHEST_SEQUENCE}`);
  await expect
    .poll(() => lab.sbctl('get', 'Chassis_Private', 'lab', 'nb_cfg'))
    .toBe(`${HIGHEST_SEQUENCE}`);
  await addRule(80);
  await expect.poll(() => countOf(lab)).toBeLessThan(HIGHEST_SEQUENCE);
  await reaches('enforced');
  await lab.nbctl('--wait=hv', 'sync');

  await lab.pauseDaemon('controller');
  await addRule(81);
  await expect.poll(status).toMatchObject({ state: 'applied', lagging: ['lab'] });
});

test("a count in microseconds comes down, after another program's wait has returned", async () => {
  const { lab, reaches, restart } = await startSite();
  let waiting: Promise<unknown> | undefined;
  await restart(async () => {
    await lab.nbctl('set', 'NB_Global', '.', `nb_cfg=${MICROSECONDS}`);
    await lab.nbctl('--wait=hv', 'sync');
    await lab.pauseDaemon('controller');
    waiting = lab.nbctl('--wait=hv', 'sync');
    await expect.poll(() => countOf(lab)).toBe(MICROSECONDS + 2);
  });
  await reaches('applied');
  expect(await countOf(lab)).toBeGreaterThan(MICROSECONDS);

  await lab.resumeDaemon('controller');
  await waiting;
  await expect.poll(() => countOf(lab)).toBeLessThan(2 ** 31);
  await reaches('enforced');
  await lab.nbctl('--wait=hv', 'sync');
});

test('it comes down past a stalled chassis too, whose number then confirms nothing', async () => {
  const { lab, addRule, status, reaches, restart } = await startSite();
  await restart(async () => {
    await lab.pauseDaemon('controller');
    await lab.nbctl('set', 'NB_Global', '.', `nb_cfg=${MICROSECONDS}`);
  });
  await addRule(80);
  await expect.poll(() => countOf(lab)).toBeLessThan(2 ** 31);
  await lab.nbctl('--wait=sb', 'sync');
  expect(await status()).toMatchObject({ state: 'applied', lagging: ['lab'] });
  await lab.resumeDaemon('controller');
  await reaches('enforced');
});

test('a count too large to add one to is started anew', async () => {
  const { lab, addRule, status, reaches } = await startSite();
  await lab.nbctl('set', 'NB_Global', '.', `nb_cfg=${NANOSECONDS}`);
  await lab.nbctl('--wait=hv', 'sync');
  await reaches('enforced');

  await lab.pauseDaemon('controller');
  await addRule(80);
  await expect.poll(async () => (await status()).state).not.toBe('pending');
  expect(await status()).toMatchObject({ state: 'applied', lagging: ['lab'] });

  await lab.resumeDaemon('controller');
  await reaches('enforced');
});

test('a dead chassis with such a count holds up no write', async () => {
  const { lab, addRule, reaches, restart } = await startSite();
  await restart(async () => {
    const dead = await lab.addSilentChassis('dead');
    await dead.acknowledge(NANOSECONDS);
  });
  await reaches('enforced');
  await addRule(80);
  await reaches('enforced');
});

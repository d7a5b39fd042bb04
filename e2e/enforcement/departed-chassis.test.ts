// ovn-controller is stopped in good order: its chassis and bindings go, and its guests run on.
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

import { startLab } from '@/lib/lab';

import { range } from '../support/client';
import { portsReached } from '../support/packets';
import { type Postgres, startPostgres } from '../support/postgres';
import { DATABASES, ovnOf, startTestServer } from '../support/server';
import { temporaryFolder } from '../support/cli';
import { addHost, reaches } from '../support/world';

let postgres: Postgres;

beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres?.stop());

/** A group that admits SSH, with a member on each chassis. */
async function startSite(database: (typeof DATABASES)[number] = 'postgresql') {
  const [lab, folder] = await Promise.all([startLab({ secondChassis: true }), temporaryFolder()]);
  const databaseUrl =
    database === 'postgresql' ? await postgres.createMigratedDatabase() : undefined;
  const settings = { database, databaseUrl, dataDir: folder.dir, ovn: ovnOf(lab) };
  let server = await startTestServer(settings);
  onTestFinished(async () => {
    await server.stop();
    await Promise.all([lab.stop(), folder.remove()]);
  });
  const network = await server.admin.createNetwork('10.0.0.0/24');
  const group = await server.admin.create('security_group');
  const ssh = await server.admin.addRule(group.id, range(22));
  const add = (chassis: string, attributes: object = { security_groups: [group.id] }) =>
    addHost(lab, server.admin, network.id, attributes, chassis);
  const [near, far, neighbour] = [await add('lab'), await add('hv2'), await add('hv2', {})];
  return {
    ...{ lab, settings, network, group, near, far, hv2: lab.hypervisor('hv2') },
    admin: () => server.admin,
    closeSsh: () => server.admin.delete('security_group_rule', ssh.id),
    reachedAtFar: () => portsReached(neighbour.guest, far.v4, [22]),
    status: () => server.admin.status('security_group', group.id),
    becomes: (state: string) => reaches(state, server.admin, 'security_group', group.id),
    async restart(meanwhile?: () => Promise<unknown>) {
      await server.stop();
      await meanwhile?.();
      server = await startTestServer(settings);
    },
  };
}

const WAITING = { state: 'applied', confirmed: ['lab'], lagging: ['hv2'] };

test.each(DATABASES)(
  'a stopped chassis is waited for, across restarts, on %s',
  async (database) => {
    const site = await startSite(database);
    await site.hv2.exitController();
    await site.closeSsh();
    await expect.poll(site.status).toMatchObject(WAITING);
    expect(await site.reachedAtFar()).toEqual([22]);
    expect((await site.status()).reason).toMatch(/ovn-controller has stopped on hv2/);
    expect(await site.admin().status('interface', site.far.id)).toMatchObject({ lagging: ['hv2'] });
    await reaches('enforced', site.admin(), 'interface', site.near.id);

    await site.restart();
    await expect.poll(site.status).toMatchObject(WAITING);
    // It was seen to leave, so it holds back only what it held.
    const spare = await site.admin().create('port', { network_id: site.network.id });
    await expect
      .poll(() => site.admin().status('interface', spare.id))
      .toMatchObject({ state: 'applied', lagging: [] });

    await site.hv2.startDaemon('controller');
    await site.becomes('enforced');
    expect(await site.reachedAtFar()).toEqual([]);
  },
);

test('an operator retires a chassis, and every server hears of it', async () => {
  const site = await startSite();
  const standby = await startTestServer(site.settings);
  onTestFinished(() => standby.stop());
  const retire = (name: string) => site.admin().call('DELETE', `/api/v1/chassis/${name}`);
  const listed = async () => (await site.admin().ok('GET', '/api/v1/chassis')).chassis;
  expect((await retire('hv2')).status).toBe(409);
  expect((await retire('never-seen')).status).toBe(404);

  await site.hv2.exitController();
  await site.closeSsh();
  const onStandby = () => standby.admin.status('security_group', site.group.id);
  await expect.poll(site.status).toMatchObject(WAITING);
  await expect.poll(onStandby).toMatchObject(WAITING);
  expect(await listed()).toContainEqual({
    name: 'hv2',
    hostname: 'hv2',
    state: 'departed',
    ports: 2,
  });

  expect((await retire('hv2')).status).toBe(204);
  await site.becomes('enforced');
  await expect.poll(onStandby).toMatchObject({ state: 'enforced', confirmed: ['lab'] });
  await site.restart();
  await site.becomes('enforced');
  expect(await listed()).toMatchObject([{ name: 'lab' }]);
});

test('an interface that is seen elsewhere, or unplugged from a working chassis, is not waited for', async () => {
  const site = await startSite();
  await site.hv2.exitController();
  await site.closeSsh();
  await expect.poll(site.status).toMatchObject(WAITING);

  await site.far.guest.remove();
  const moved = await site.lab.addGuest({
    name: 'moved',
    interfaceId: site.far.id,
    mac: site.far.guest.mac,
  });
  await site.becomes('enforced');
  await moved.remove();
  await expect
    .poll(async () => (await site.status()).reason)
    .toMatch(/No chassis holds 1 of the 2/);
  expect((await site.status()).state).toBe('enforced');
});

test.each(['is deleted', 'leaves it'])(
  'a group waits for the stopped chassis of a member that %s, across restarts',
  async (how) => {
    const site = await startSite('embedded');
    await site.hv2.exitController();
    if (how === 'is deleted') await site.admin().delete('port', site.far.id);
    else await site.admin().update('port', site.far.id, { security_groups: [] });
    await site.closeSsh();
    await expect.poll(site.status).toMatchObject(WAITING);
    await site.restart();
    await reaches('enforced', site.admin(), 'interface', site.near.id);
    expect(await site.status()).toMatchObject(WAITING);
    expect(await site.reachedAtFar()).toEqual([22]);

    await site.hv2.startDaemon('controller');
    await site.becomes('enforced');
    await site.hv2.exitController();
    await site.admin().addRule(site.group.id, range(80));
    await site.becomes('enforced');
  },
);

test('so it does when the server stops before the departure has reached OVN', async () => {
  const site = await startSite();
  await site.hv2.exitController();
  await site.lab.stopDaemon('nb');
  await site.admin().update('port', site.far.id, { security_groups: [] });
  await site.closeSsh();
  await site.restart(() => site.lab.startDaemon('nb'));
  await reaches('enforced', site.admin(), 'interface', site.near.id);
  expect(await site.status()).toMatchObject(WAITING);
  expect(await site.reachedAtFar()).toEqual([22]);

  const standby = await startTestServer(site.settings);
  onTestFinished(() => standby.stop());
  const onStandby = () => standby.admin.status('security_group', site.group.id);
  await reaches('enforced', standby.admin, 'interface', site.near.id);
  expect(await onStandby()).toMatchObject(WAITING);
  await site.hv2.startDaemon('controller');
  await expect.poll(onStandby).toMatchObject({ state: 'enforced' });
});

test('a chassis that left while no server ran may hold any interface that is not bound', async () => {
  const site = await startSite();
  await site.far.guest.remove();
  await site.admin().delete('port', site.far.id);
  await site.restart(async () => {
    await site.near.guest.remove();
    const { id: interfaceId, guest } = site.near;
    await site.lab.addGuest({ name: 'moved', interfaceId, mac: guest.mac, chassis: 'hv2' });
    await site.hv2.exitController();
  });
  await site.closeSsh();
  await expect.poll(site.status).toMatchObject({ state: 'applied', lagging: ['hv2'] });
});

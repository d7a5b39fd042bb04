import { beforeAll, expect, onTestFinished, test } from 'vitest';

import { systemActor } from '@/lib/identity/guards';

import type { Client, Json } from '../support/client';
import { enrolHost, eventually } from '../support/hosts';
import { startTestServer, type TestServer } from '../support/server';
import { addNetwork, addRack, BARE, DIRECT, HOST, provider, unique, VIF } from './rack';

let runtime: TestServer['runtime'];
let admin: Client;
let member: Client;

beforeAll(async () => {
  const server = await startTestServer();
  ({ admin, runtime } = server);
  member = await admin.addAccount();
  return () => server.stop();
});

const explainEgress = ({ id }: Json) =>
  member.ok('POST', '/api/v1/explain', {
    port_id: id,
    direction: 'egress',
    protocol: 'tcp',
    remote_ip: '10.0.0.9',
    port: 22,
  });

test('Explain does not plainly allow what an interface with no port would send', async () => {
  const { place } = await addRack(admin, member);
  for (const given of [{ ...DIRECT }, { ...DIRECT, [HOST]: '' }]) {
    const { summary } = await explainEgress(await place({ name: 'vm', ...given }));
    expect(summary).toMatch(/is allowed, but vm is not bound, so it has no port\.$/);
  }
  expect((await explainEgress(await place({ [HOST]: '' }))).summary).toMatch(/is allowed\.$/);
});

test('an interface that nothing can shut is not shown as closed by its admin state', async () => {
  const { place, physnet } = await addRack(admin, member);
  const { id: network_id } = await addNetwork(admin, member, provider('vlan', physnet, 7));
  const open = await place({ name: 'open', network_id, ...DIRECT, ...BARE });
  const racked = await place({ name: 'racked', ...DIRECT, ...BARE });
  const down = { admin_state_up: false };
  const preview = async ({ id }: Json) =>
    JSON.stringify(await member.ok('PUT', `/v2.0/ports/${id}?dry_run=true`, { port: down }));
  expect(await preview(racked)).toContain(racked.id);
  expect(await preview(open)).not.toContain(open.id);

  for (const { id } of [open, racked]) await member.update('port', id, down);
  expect((await explainEgress(open)).verdict).toBe('allow');
  expect((await explainEgress(racked)).verdict).toBe('drop');
  const reached = JSON.stringify(await member.ok('GET', '/api/v1/who-can-reach?ports=22'));
  expect([open, racked].map(({ id }) => reached.includes(id))).toEqual([true, false]);
});

test('the configured order says which drivers are asked', async () => {
  const server = await startTestServer({ driverOrder: ['ovn', 'sriovnicswitch'] });
  onTestFinished(() => server.stop());
  const vifOn = async (operator: Client) => {
    const { id: network_id } = await operator.createNetwork('10.0.0.0/24');
    const { name } = await enrolHost(operator, unique('host'), { 'br-guests': network_id });
    return (await operator.create('port', { network_id, [HOST]: name }))[VIF];
  };
  expect([await vifOn(admin), await vifOn(server.admin)]).toEqual(['ovs', 'binding_failed']);
});

test("a borrower's update takes the two projects' locks in the order that a create does", async () => {
  const accounts = [member, await admin.addAccount()];
  const [owner, borrower] = accounts.sort((a, b) => (a.projectId < b.projectId ? -1 : 1));
  const { id: network_id } = await owner!.createNetwork('10.0.0.0/24');
  await owner!.share('network', network_id, borrower!.projectId);
  const { id } = await borrower!.create('port', { network_id });

  let updating: Promise<Json> | undefined;
  await runtime.write(systemActor('test'), async (write) => {
    await write.lock(owner!.projectId);
    updating = borrower!.update('port', id, { name: 'renamed' });
    const waitersLocks = () => runtime.db.$queryRaw`
      SELECT granted FROM pg_locks WHERE locktype = 'advisory' AND mode = 'ExclusiveLock'
        AND pid IN (SELECT pid FROM pg_locks WHERE NOT granted)`;
    await eventually(async () => expect(await waitersLocks()).toContainEqual({ granted: false }));
    expect(await waitersLocks()).toEqual([{ granted: false }]);
  });
  expect((await updating).name).toBe('renamed');
});

test('without VEPA a rack switch cannot shut an interface, and nothing says that it has', async () => {
  const { place, wire } = await addRack(admin, member);
  const port = await place({ ...DIRECT, ...BARE, admin_state_up: false });
  const answers = async () => ({
    ...(await member.status('interface', port.id)),
    verdict: (await explainEgress(port)).verdict,
    isReached: JSON.stringify(await member.ok('GET', '/api/v1/who-can-reach?ports=22')).includes(
      port.id,
    ),
  });
  const shut = { state: 'pending', verdict: 'drop', isReached: false };
  await expect.poll(answers).toMatchObject(shut);

  expect((await wire({ vepa: false })).status).toBe(200);
  const reason = expect.stringContaining('VEPA');
  await expect
    .poll(answers)
    .toMatchObject({ state: 'failed', reason, verdict: 'allow', isReached: true });

  await wire();
  await expect.poll(answers).toMatchObject(shut);
});

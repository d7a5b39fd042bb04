import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';

import { type Lab, startLab } from '@/lib/lab';

import { sql } from '../backup/support';
import { type Client, ingress, outcome, range } from '../support/client';
import { portsReached } from '../support/packets';
import { type Postgres, startPostgres } from '../support/postgres';
import { ovnOf, startTestServer, type TestServer } from '../support/server';
import { aclsOf, addHost, type Host, reaches } from '../support/world';

const [HOUR, DAY] = [3_600_000, 86_400_000];
const after = (ms: number) => new Date(Date.now() + ms).toISOString();

let lab: Lab;
let postgres: Postgres;
let databaseUrl: string;
let server: TestServer;
let member: Client;
let groupId: string;
let client: Host;
let target: Host;

beforeAll(async () => {
  [lab, postgres] = await Promise.all([startLab(), startPostgres()]);
  databaseUrl = await postgres.createMigratedDatabase();
  server = await startTestServer({ databaseUrl, ovn: ovnOf(lab) });
  member = await server.admin.addAccount();
  const network = await member.createNetwork('10.0.0.0/24');
  groupId = (await member.create('security_group', { name: 'bastion' })).id;
  await member.addRule(groupId, range(443));
  [client, target] = await Promise.all([
    addHost(lab, member, network.id),
    addHost(lab, member, network.id, { security_groups: [groupId] }),
  ]);
});
afterAll(async () => {
  await server?.stop();
  await Promise.all([lab?.stop(), postgres?.stop()]);
});

const exists = async (id: string, as = member) =>
  (await as.call('GET', `/v2.0/security-group-rules/${id}`)).status === 200;
const removalsOf = async (id: string) =>
  (await member.ok('GET', `/api/v1/activity?object=${id}&user=Portcullis`)).entries;

async function openPorts() {
  await reaches('enforced', member, 'security_group', groupId);
  return portsReached(client.guest, target.v4, [22, 443]);
}

test('a time is set, kept, moved and cleared', async () => {
  const expires_at = '2999-01-01T02:00:00+02:00';
  const { id, ...rule } = await member.addRule(groupId, { ...range(1), expires_at });
  expect(rule.expires_at).toBe('2999-01-01T00:00:00Z');
  const edit = async (changes) =>
    (await member.update('security_group_rule', id, changes)).expires_at;
  expect(await edit(range(2))).toBe('2999-01-01T00:00:00Z');
  expect(await edit({ expires_at: '2998-01-01T00:00:00.250Z' })).toBe('2998-01-01T00:00:00.250Z');
  expect(await edit({ expires_at: null })).toBeNull();
});

test.each([
  ['2001-01-01T00:00:00Z', /is in the past; the server's time is \d{4}-/],
  ['2999-01-01T00:00:00', /with its zone/],
  ['2999-01-01', /with its zone/],
  ['2999-02-30T00:00:00Z', /with its zone/],
  ['9999-12-31T23:59:59-10:00', /before the year 10000/],
  ['', /with its zone/],
  [3600, /with its zone/],
])('expires_at %j is refused, never read as permanent', async (expires_at, cause) => {
  const reply = await member.tryCreate('security_group_rule', ingress(groupId, { expires_at }));
  expect(reply.status).toBe(400);
  expect(reply.body.NeutronError.message).toMatch(/^Invalid input for expires_at/);
  expect(reply.body.NeutronError.message).toMatch(cause);
});

test('a duplicate changes no lifetime, and says so', async () => {
  const again = (attributes) =>
    member.tryCreate('security_group_rule', ingress(groupId, attributes));
  const temporary = await again({ ...range(443), expires_at: after(HOUR) });
  expect(outcome(temporary)).toBe('409 SecurityGroupRuleExists');
  expect(temporary.body.NeutronError.message).toContain('this access would not end');

  const { id } = await member.addRule(groupId, { ...range(3), expires_at: after(HOUR) });
  const permanent = await again(range(3));
  expect(permanent.body.NeutronError.message).toMatch(new RegExp(`there until .* is ${id}\\.$`));
});

test('a rule beyond the reach of one timer stays, and the database is left in peace', async () => {
  const { admin, runtime, stop } = await startTestServer({
    databaseUrl: await postgres.createMigratedDatabase(),
  });
  onTestFinished(stop);
  const { id } = await admin.create('security_group');
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  await admin.addRule(id, { expires_at: after(40 * DAY) });
  await expect.poll(() => timers.mock.calls.map(([, ms]) => ms)).toContain(60_000);
  expect(timers.mock.calls.filter(([, ms]) => ms! >= 2 ** 31)).toEqual([]);
  expect(await runtime.db.rule.count({ where: { expires_at: { not: null } } })).toBe(1);
});

test('SSH closes on time, once, though the server that took the time is gone', async () => {
  const others = await Promise.all([1, 2].map(() => startTestServer({ databaseUrl })));
  onTestFinished(others[1].stop);
  const { id } = await member.addRule(groupId, { ...range(22), expires_at: after(HOUR) });
  expect(await openPorts()).toEqual([22, 443]);

  const expires_at = after(1500);
  await member.at(others[0].url).update('security_group_rule', id, { expires_at });
  await others[0].stop();
  await expect.poll(() => exists(id)).toBe(false);
  expect(await openPorts()).toEqual([443]);

  const [entry, ...repeats] = await removalsOf(id);
  expect(repeats).toEqual([]);
  expect(Date.parse(entry.at)).toBeGreaterThanOrEqual(Date.parse(expires_at));
  expect(entry.changes).toMatchObject([{ action: 'expired' }]);
  expect(entry.impact.cases[0].effects[0].text).toBe('Closes TCP 22 from anywhere (IPv4)');
  const undo = await member.call('POST', `/api/v1/activity/${entry.id}/undo`);
  expect(undo.status).toBe(409);
  expect(JSON.stringify(undo.body)).toContain('would already have expired');
});

test('a rule that ran out while no server ran is gone before the first request', async () => {
  const { id } = await member.addRule(groupId, { ...range(22), expires_at: after(HOUR) });
  await reaches('enforced', member, 'security_group', groupId);
  await server.stop();
  await sql(
    databaseUrl,
    `UPDATE securitygrouprules SET expires_at = '${after(-2 * HOUR)}' WHERE id = '${id}'`,
  );
  expect(await aclsOf(lab, id)).toHaveLength(1);

  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  server = await startTestServer({ databaseUrl, ovn: ovnOf(lab), logLevel: 'warn' });
  const logged = stderr.mock.calls.join();
  stderr.mockRestore();
  member = member.at(server.url);
  expect(await exists(id)).toBe(false);
  expect(logged).toMatch(new RegExp(`"rule":"${id}".*"overrun_seconds":72\\d\\d`));
  expect((await removalsOf(id))[0].changes[0].note).toMatch(/2 hours late/);
  expect(await openPorts()).toEqual([443]);
});

test('the embedded database expires rules too', async () => {
  const { admin, stop } = await startTestServer({ database: 'embedded' });
  onTestFinished(stop);
  const group = await admin.create('security_group');
  const { id } = await admin.addRule(group.id, { expires_at: after(1500) });
  await expect.poll(() => exists(id, admin)).toBe(false);
});

import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

import { connectAgent } from '../hosts/scripted-agent';
import { range } from '../support/client';
import { enrolHost } from '../support/hosts';
import { ovnOf, startTestServer } from '../support/server';
import { aclsOf, reaches, startWorld, type World } from '../support/world';
import { readiness, scrape } from './scrape';

const REPAIRS = 'portcullis_drift_repairs_total';
const TIMED = 'portcullis_time_to_enforce_seconds_count';
const SECONDS = 'portcullis_time_to_enforce_seconds_sum';
const PENDING = 'portcullis_pending_changes{backend="ovn"}';
const CONNECTED = 'portcullis_ovn_connected{database="northbound"}';

let world: World;
let group: string;

const metrics = () => scrape(world.server.url);
const metric = async (name: string) => (await metrics())[name]!;
const enforced = () => reaches('enforced', world.member, 'security_group', group);

beforeAll(async () => {
  world = await startWorld();
  group = (await world.member.create('security_group', { name: 'tenant-text' })).id;
  await world.addHost({ security_groups: [group] });
});

afterAll(() => world?.stop());

test('a write is timed until its chassis confirms, and one that reaches no interface is not', async () => {
  const { lab, member } = world;
  const idle = await member.create('security_group');
  await reaches('applied', member, 'security_group', idle.id);
  const before = await metrics();

  await lab.pauseDaemon('controller');
  await member.addRule(idle.id, range(80));
  await reaches('applied', member, 'security_group', idle.id);
  const sentAt = performance.now();
  await member.addRule(group, range(80));
  await reaches('applied', member, 'security_group', group);
  const appliedAt = performance.now();
  await expect.poll(() => performance.now() - appliedAt).toBeGreaterThan(500);
  expect(await metrics()).toMatchObject({ [TIMED]: before[TIMED], [PENDING]: 0 });

  await lab.resumeDaemon('controller');
  await expect.poll(() => metric(TIMED)).toBeGreaterThan(before[TIMED]!);
  const after = await metrics();
  expect(after[TIMED]).toBe(before[TIMED]! + 1);
  expect(after[SECONDS]! - before[SECONDS]!).toBeGreaterThan(0.5);
  expect(after[SECONDS]! - before[SECONDS]!).toBeLessThan((performance.now() - sentAt) / 1000);
});

test("ordinary changes and other people's rows are no drift", async () => {
  const { lab, member, network } = world;
  await Promise.all([
    lab.nbctl('ls-add', 'foreign', '--', 'lsp-add', 'foreign', 'foreign-port'),
    ...[81, 82, 83, 84].map(async (number) => {
      const rule = await member.addRule(group, range(number));
      const port = await member.create('port', {
        network_id: network.id,
        security_groups: [group],
      });
      await member.delete('security_group_rule', rule.id);
      await member.delete('port', port.id);
    }),
  ]);
  await enforced();
  expect(await metric(REPAIRS)).toBe(0);
});

test('each edit of our rows, and a wipe, is one repair', async () => {
  const { lab, member } = world;
  const rule = await member.addRule(group, { ...range(443), remote_ip_prefix: '10.0.0.0/8' });
  const damages = [
    () => lab.nbctl('set', 'ACL', rule.id, 'match=ip4'),
    () => lab.nbctl('--wait=sb', '--type=port-group', 'acl-del', group),
    () => lab.wipeNorthbound(),
  ];
  for (const [earlier, damage] of damages.entries()) {
    await enforced();
    expect(await metric(REPAIRS)).toBe(earlier);
    await damage();
    await expect.poll(() => metric(REPAIRS)).toBe(earlier + 1);
    expect(await aclsOf(lab, rule.id)).toEqual([expect.stringContaining('443')]);
  }
});

test('with OVN away, writes are pending and the server stays ready', async () => {
  const { lab, member, server } = world;
  await enforced();
  const repairs = await metric(REPAIRS);
  await lab.stopDaemon('nb');
  await expect.poll(metrics).toMatchObject({ [CONNECTED]: 0, portcullis_enforcement_problem: 1 });
  for (const number of [90, 91, 92]) await member.addRule(group, range(number));
  await expect.poll(() => metric(PENDING)).toBe(3);
  expect(await readiness(server.url)).toBe('200 ready');

  await lab.startDaemon('nb');
  await enforced();
  expect(await metrics()).toMatchObject({
    [CONNECTED]: 1,
    [PENDING]: 0,
    [REPAIRS]: repairs,
    portcullis_enforcement_problem: 0,
  });
});

test('an agent is counted while it reports, and its writes are pending until it has them', async () => {
  const { member, server } = world;
  const network = await member.createNetwork('10.9.0.0/24');
  const host = await enrolHost(server.admin, 'tenant-text', { 'br-vms': network.id });
  const counts = (live: number, pending: number) => ({
    'portcullis_agents{state="live"}': live,
    'portcullis_agents{state="silent"}': 1 - live,
    'portcullis_pending_changes{backend="agents"}': pending,
  });
  await expect.poll(metrics).toMatchObject(counts(0, 0));
  const agent = await connectAgent(server.url, host.token);
  await agent.confirm();
  await expect.poll(metrics).toMatchObject(counts(1, 0));

  const timed = await metric(TIMED);
  await server.admin.create('port', { network_id: network.id, 'binding:host_id': host.name });
  await agent.news();
  expect(await metrics()).toMatchObject({ ...counts(1, 1), [TIMED]: timed });
  await agent.confirm();
  await expect.poll(metrics).toMatchObject({ ...counts(1, 0), [TIMED]: timed + 1 });
  await agent.hangUp();
  await expect.poll(metrics).toMatchObject(counts(0, 0));
});

test('requests are counted by template, and nothing that a tenant wrote shows', async () => {
  const { member } = world;
  await member.show('security_group', group);
  await member.call('GET', '/v2.0/tenant-text?name=tenant-text');
  await member.call('PROPFIND', '/v2.0/networks');
  const requests = (route: string, status: number, method = 'GET') =>
    `portcullis_http_requests_total{method="${method}",route="${route}",status="${status}"}`;
  await expect.poll(metrics).toMatchObject({
    [requests('/v2.0/security-groups/:id', 200)]: 1,
    [requests('unmatched', 404)]: 1,
    [requests('/v2.0/networks', 405, 'other')]: 1,
    process_resident_memory_bytes: expect.any(Number),
  });
  expect(Object.keys(await metrics()).join()).not.toMatch(/tenant-text|[\da-f]{8}-|[\da-f]{32}/);
  await expect(scrape(world.server.url, { 'x-forwarded-for': '192.0.2.1' })).rejects.toThrow('403');
});

test('a second server does not lead, and with a token nothing else may scrape it', async () => {
  const { databaseUrl } = world.server.runtime.settings;
  const second = await startTestServer({
    databaseUrl,
    ovn: ovnOf(world.lab),
    metricsToken: 'the token of the scraper',
  });
  onTestFinished(() => second.stop());
  for (const headers of [{}, { authorization: 'Bearer guess' }]) {
    await expect(scrape(second.url, headers)).rejects.toThrow('401');
  }
  const seen = await scrape(second.url, { authorization: 'Bearer the token of the scraper' });
  expect([await metric('portcullis_leader'), seen.portcullis_leader]).toEqual([1, 0]);
});

import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';

import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';

import { parseTrafficLog } from '@/lib/cli/traffic-log-option';
import { deleteRule } from '@/lib/resources/rules/change';
import { DAY_MS, MINUTE_MS } from '@/lib/traffic/stored';

import { spawnCli, temporaryFolder } from '../support/cli';
import { ingress, type Json, outcome, range } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';
import { addSite, type Site } from './scripted-site';

let server: TestServer;
let site: Site;
let groups: Record<'app' | 'db', string>;
let app: { id: string; ip: string };

beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server?.stop());
beforeEach(async () => {
  site = await addSite(server);
  groups = { app: await site.addGroup('app'), db: await site.addGroup('db') };
  app = await site.addPort('app-1', [groups.app]);
});
afterEach(() => site.stop());

const preview = async (method: string, route: string, body?: object): Promise<Json> =>
  (await site.member.ok(method, `${route}?dry_run=true`, body)).impact;
const previewRule = (rule: object) =>
  preview('POST', '/v2.0/security-group-rules', { security_group_rule: ingress(groups.db, rule) });
const texts = (rows: Json[]) => rows.map(({ text }) => text);

const portcullis = (...args: string[]) =>
  spawnCli(args, {
    OS_AUTH_URL: server.url,
    OS_TOKEN: site.member.token,
    OS_AUTH_TYPE: 'token',
    OS_PROJECT_ID: site.member.projectId,
  }).exited;

test('a preview lists the recorded connections that it breaks, and warns only of live ones', async () => {
  const db = await site.addPort('db-1', [groups.db]);
  const live = await site.member.addRule(groups.db, {
    ...range([5432, 5434]),
    remote_group_id: groups.app,
  });
  const stale = await site.member.addRule(groups.db, range(8080));
  await site.member.addRule(groups.db, range(5433));
  await site.report(db.id, [
    { remote: app.ip, port: 5432, connections: 1204, at: Date.now() - 3 * MINUTE_MS },
    { remote: app.ip, port: 5433 },
    { remote: app.ip, port: 5434, isAnswered: false },
    { port: 8080, at: Date.now() - 2 * DAY_MS },
  ]);

  const impact = await preview('DELETE', `/v2.0/security-group-rules/${live.id}`);
  expect(texts(impact.traffic.breaks)).toEqual([
    'app-1 to db-1 on TCP 5432, 1,204 connections, last 3 minutes ago',
  ]);
  expect(impact).toMatchObject({
    warnings: [{ kind: 'breaks_traffic' }],
    traffic: { unwatched: 0, is_partial: false },
  });
  expect(await preview('DELETE', `/v2.0/security-group-rules/${stale.id}`)).toMatchObject({
    warnings: [],
    traffic: { breaks: [{ port: 8080, is_live: false }] },
  });
  const leaving = await preview('PUT', `/v2.0/ports/${app.id}`, { port: { security_groups: [] } });
  expect(leaving.traffic.breaks).toMatchObject([{ interface_id: db.id, port: 5432 }]);

  const actor = { ...site.member.account, role: 'member' as const };
  const save = (confirmed: boolean) =>
    server.runtime.write(actor, (write) => deleteRule(write, live), {
      review: { token: impact.token, confirmed },
    });
  await expect(save(false)).rejects.toMatchObject({ code: 'ConfirmationRequired' });
  // Newer traffic does not outdate the preview.
  await site.report(db.id, [{ remote: app.ip, port: 5434 }]);
  await save(true);
});

test('a preview says how many interfaces it knows nothing of', async () => {
  await site.addPort('db-1', [groups.db]);
  const { id } = await site.member.addRule(groups.db, range(80));
  expect((await preview('DELETE', `/v2.0/security-group-rules/${id}`)).traffic).toMatchObject({
    breaks: [],
    unwatched: 1,
  });
});

test("a preview lists the drops that it lets through, but not by another project's addresses", async () => {
  const db = await site.addPort('db-1', [groups.db]);
  const other = await addSite(server);
  const shared = await other.addGroup('shared');
  await other.member.share('security_group', shared, site.member.projectId);
  const hidden = await other.addPort('hidden', [shared], {
    fixed_ips: [{ ip_address: '10.0.0.99' }],
  });
  other.stop();
  await site.report(
    db.id,
    [app.ip, hidden.ip].map((remote) => ({ remote, port: 22, isDropped: true })),
  );

  expect(
    (await previewRule({ ...range(22), remote_group_id: groups.app })).traffic.lets_through,
  ).toMatchObject([{ remote_ip: app.ip }]);
  expect(
    (await previewRule({ ...range(22), remote_group_id: shared })).traffic.lets_through,
  ).toEqual([]);
});

test('monitor mode counts as open for guardrails, findings and who-can-reach', async () => {
  const { admin } = server;
  const { member } = site;
  const network = await member.createNetwork('10.5.0.0/24');
  const create = (enforcement_mode?: string) =>
    member.create('port', {
      network_id: network.id,
      security_groups: [groups.db],
      enforcement_mode,
    });
  const [monitored, enforcing] = [await create('monitor'), await create()];
  const guardrail = {
    name: 'no-ssh',
    project_id: member.projectId,
    security_group: 'db',
    remote: ['0.0.0.0/0'],
    mode: 'never',
    services: ['tcp/22'],
    action: 'refuse',
  };
  await admin.ok('POST', '/api/v1/guardrails', guardrail);

  expect(
    outcome(await member.tryUpdate('port', enforcing.id, { enforcement_mode: 'monitor' })),
  ).toBe('409 GuardrailViolation');
  expect((await member.ok('GET', '/api/v1/findings?kind=guardrail')).findings).toMatchObject([
    { subject: { id: monitored.id } },
  ]);
  expect((await member.ok('GET', '/api/v1/who-can-reach?ports=22')).interfaces).toMatchObject([
    { id: monitored.id },
  ]);
  expect(outcome(await member.tryUpdate('port', app.id, { enforcement_mode: 'monitor' }))).toBe(
    '403 PolicyNotAuthorized',
  );

  await member.addRule(groups.db, range(80));
  const { cases } = await preview('PUT', `/v2.0/ports/${monitored.id}`, {
    port: { enforcement_mode: 'enforce' },
  });
  expect(texts(cases[0].effects)).toContain(
    'Closes all traffic except TCP 80 from anywhere (IPv4)',
  );
});

test('propose prints the group with what its members need, which diff and apply take as it is', async () => {
  await site.addPort('app-2', [groups.app]);
  const db = await site.addPort('db-1', [groups.db], { enforcement_mode: 'monitor' });
  const kept = await site.member.addRule(groups.db, { ...range(9100), description: 'Scraping' });
  await site.report(db.id, [
    { remote: app.ip, port: 5432 },
    { remote: app.ip, port: 6379 },
    { port: 9100 },
    { port: 22 },
    { port: 23, isAnswered: false },
    { shape: 'scan', places: [1, 1000], remote: '198.51.100.7', isAnswered: false },
  ]);
  const proposal = await site.member.ok('GET', `/api/v1/security-groups/${groups.db}/proposal`);
  expect(texts(proposal.rules)).toEqual([
    'Allow TCP on port group db-tcp-ingress (5432, 6379) from group app over IPv4',
    'Allow TCP 22 from 192.0.2.1',
  ]);
  expect(proposal.beyond).toEqual([
    expect.stringMatching(/^Opens TCP 5432, 6379 from 10\.0\.0\.\d+ in group app/),
  ]);
  expect(proposal.left_out.map(({ reason }: Json) => reason).sort()).toEqual([
    'scan',
    'unanswered',
  ]);

  const folder = await temporaryFolder();
  const file = path.join(folder.dir, 'db.yaml');
  const { output } = await portcullis('propose', 'db');
  expect(output).toContain(`#   ${proposal.beyond[0]}`);
  await writeFile(file, output);
  expect(await portcullis('diff', '-f', file)).toMatchObject({
    code: 1,
    output: expect.not.stringContaining('  - '),
  });
  expect(await portcullis('apply', '-f', file)).toMatchObject({ code: 0 });
  await folder.remove();

  expect(await site.member.show('security_group_rule', kept.id)).toMatchObject({
    description: 'Scraping',
  });
  expect(
    (await site.member.ok('GET', `/api/v1/security-groups/${groups.db}/proposal`)).rules,
  ).toEqual([]);
  expect(
    (await preview('PUT', `/v2.0/ports/${db.id}`, { port: { enforcement_mode: 'enforce' } }))
      .traffic.breaks,
  ).toEqual([]);
});

test('the command lists traffic by connection, group and rule, and diff says what breaks', async () => {
  const db = await site.addPort('db-1', [groups.db]);
  await site.member.addRule(groups.db, range(5432));
  await site.report(
    db.id,
    [
      { remote: app.ip, port: 5432, connections: 7 },
      { port: 22, isDropped: true },
    ],
    { lost: 3 },
  );
  const printed = async (...args: string[]) => (await portcullis(...args)).output;

  const dropped = await printed('traffic', '--interface', 'db-1', '--verdict', 'dropped');
  expect(dropped).toMatch(/dropped +192\.0\.2\.1 +db-1 +TCP 22/);
  expect(dropped).toContain('db-1: 3 packets or connections not recorded');
  expect(await printed('traffic', '--by', 'group')).toMatch(/allowed +app +db +7 +TCP 5432/);
  expect(await printed('traffic', '--by', 'rule', '--group', 'db')).toMatch(
    /TCP 5432 .* 7 +7 +just now/,
  );
  expect(await printed('traffic', '--port', '5432', '-o', 'csv')).toContain(
    `ingress,tcp,${app.ip},5432`,
  );

  const folder = await temporaryFolder();
  const file = path.join(folder.dir, 'db.yaml');
  await writeFile(
    file,
    '{apiVersion: portcullis/v1, kind: SecurityGroup, metadata: {name: db}, spec: {}}',
  );
  expect(await printed('diff', '-f', file)).toContain(
    'Recorded traffic that it breaks:\n  app-1 to db-1 on TCP 5432, 7 connections',
  );
  await folder.remove();
});

test('under stateless groups, a replay and a proposal weigh the replies too', async () => {
  const { id: stateless, security_group_rules } = await site.member.create('security_group', {
    stateful: false,
  });
  for (const { id } of security_group_rules) await site.member.delete('security_group_rule', id);
  await site.member.addRule(stateless, range(5432));
  const db = await site.addPort('db-1', [stateless], { enforcement_mode: 'monitor' });
  await site.report(db.id, [{ port: 5432 }]);

  const { traffic } = await preview('PUT', `/v2.0/ports/${db.id}`, {
    port: { enforcement_mode: 'enforce' },
  });
  expect(traffic.breaks).toMatchObject([{ port: 5432 }]);
  const { rules } = await site.member.ok('GET', `/api/v1/security-groups/${stateless}/proposal`);
  expect(texts(rules)).toEqual(['Allow TCP 1024-65535 to 192.0.2.1']);
});

test('noise never pushes older real traffic out of a replay or a proposal, and a replay says what it cannot know', async () => {
  const db = await site.addPort('db-1', [groups.db], { enforcement_mode: 'monitor' });
  await site.report(db.id, [{ remote: app.ip, port: 5432, at: Date.now() - DAY_MS }], { lost: 5 });
  await server.runtime.db.$executeRaw`
    INSERT INTO conversations SELECT gen_random_uuid(), ${site.member.projectId}, ${db.id}, 'single', 'ingress', 6,
      inet '11.0.0.0' + n, 23, 23, 23, 'would_drop', false, 1, now(), now(), '{}' FROM generate_series(1, 21000) n`;

  const { traffic } = await preview('PUT', `/v2.0/ports/${db.id}`, {
    port: { enforcement_mode: 'enforce' },
  });
  expect(traffic).toMatchObject({ break_count: 1, is_partial: false });
  expect(traffic.caveats.join(' ')).toMatch(/began just now.*was not recorded.*Multicast/);
  expect(
    (await site.member.ok('GET', `/api/v1/security-groups/${groups.db}/proposal`)).rules,
  ).toHaveLength(1);
});

test('noise never hides that a peer was scanning', async () => {
  const db = await site.addPort('db-1', [groups.db], { enforcement_mode: 'monitor' });
  const scanner = { remote: '198.51.100.7', at: Date.now() - DAY_MS };
  const attempts = Array.from({ length: 12 }, (_, at) => ({ port: 100 + at, isAnswered: false }));
  await site.report(
    db.id,
    [{ port: 8080 }, ...attempts].map((record) => ({ ...record, ...scanner })),
  );
  await site.report(
    db.id,
    Array.from({ length: 1100 }, (_, at) => ({
      remote: `11.0.${at >> 8}.${at % 256}`,
      isAnswered: false,
    })),
  );
  expect(
    (await site.member.ok('GET', `/api/v1/security-groups/${groups.db}/proposal`)).rules,
  ).toEqual([]);
});

test('a replay tries assorted traffic that got no answer, which may be one-way', async () => {
  const db = await site.addPort('db-1', [groups.db]);
  const { id } = await site.member.addRule(groups.db, { protocol: 'udp', ...range(514) });
  await site.report(db.id, [
    { shape: 'other', protocol: null, places: [514, 514], isAnswered: false },
  ]);
  expect((await preview('DELETE', `/v2.0/security-group-rules/${id}`)).traffic.breaks).toHaveLength(
    1,
  );
});

test('a replay says when a watch began long ago and was mostly off', async () => {
  const db = await site.addPort('db-1', [groups.db]);
  const { id } = await site.member.addRule(groups.db, range(80));
  const watch = (run: string, from: number, to: number) =>
    site.post({ run, sequence: 1, from, to, ports: [{ id: db.id, sees: 'all' }] });
  const caveats = async () =>
    (await preview('DELETE', `/v2.0/security-group-rules/${id}`)).traffic.caveats;
  const now = Date.now();
  await watch('first', now - 20 * DAY_MS, now - 20 * DAY_MS + MINUTE_MS);
  await watch('last', now - MINUTE_MS, now);
  expect(await caveats()).toEqual([expect.stringContaining('less than 7 days')]);
  await watch('between', now - 9 * DAY_MS, now - MINUTE_MS);
  expect(await caveats()).toEqual([]);
});

test('taking an address from an interface with live traffic is warned of, and adding one is not', async () => {
  const db = await site.addPort('db-1', [groups.db], {
    allowed_address_pairs: [{ ip_address: '10.0.0.200' }],
  });
  await site.report(db.id, [{ direction: 'egress' }]);
  const warningsWith = async (...addresses: string[]) => {
    const port = { allowed_address_pairs: addresses.map((ip_address) => ({ ip_address })) };
    return (await server.admin.ok('PUT', `/v2.0/ports/${db.id}?dry_run=true`, { port })).impact
      .warnings;
  };
  expect([await warningsWith(), await warningsWith('10.0.0.200', '10.0.0.201')]).toMatchObject([
    [{ kind: 'breaks_traffic' }],
    [],
  ]);
});

test('a log can go to syslog', async () => {
  const socket = createSocket('udp4').bind(0, '127.0.0.1');
  await once(socket, 'listening');
  const own = await startTestServer({
    trafficLog: parseTrafficLog(`syslog://127.0.0.1:${socket.address().port}`),
  });
  const there = await addSite(own);
  try {
    const { id } = await there.addPort('db-1', []);
    await own.admin.ok('POST', '/v2.0/log/logs', {
      log: { resource_type: 'security_group', target_id: id },
    });
    const received = once(socket, 'message');
    await there.report(id, [{ port: 22, isDropped: true }]);
    expect(String((await received)[0])).toMatch(
      /^<134>1 \S+ \S+ portcullis - traffic - \{.*"disposition":"Dropped".*\}$/,
    );
  } finally {
    there.stop();
    socket.close();
    await own.stop();
  }
});

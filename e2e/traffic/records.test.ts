import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as delay } from 'node:timers/promises';

import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';

import { ageTraffic } from '@/lib/traffic/retention';
import { storeUse } from '@/lib/traffic/store-use';
import { DAY_MS, HOUR_MS } from '@/lib/traffic/stored';

import { temporaryFolder } from '../support/cli';
import { type Json, outcome, range } from '../support/client';
import { DATABASES, startTestServer, type TestServer } from '../support/server';
import { addSite, type Site } from './scripted-site';
import { trafficOf } from './support';

describe.each(DATABASES)('on %s', (database) => {
  let server: TestServer;
  let folder: Awaited<ReturnType<typeof temporaryFolder>>;
  let site: Site;
  let group: string;
  let db: { id: string; ip: string };

  beforeAll(async () => {
    folder = await temporaryFolder();
    server = await startTestServer({
      database,
      trafficLog: { file: path.join(folder.dir, 'traffic.jsonl') },
    });
  });
  afterAll(() => Promise.all([server?.stop(), folder.remove()]));
  beforeEach(async () => {
    site = await addSite(server);
    group = await site.addGroup('database');
    db = await site.addPort('=db-1', [group]);
  });
  afterEach(() => site.stop());

  const portsWhere = async (filters: Json) =>
    (await trafficOf(site.member, filters)).traffic.map((row: Json) => row.port ?? row.service);
  const findings = async (kind: string) =>
    (await site.member.ok('GET', `/api/v1/findings?kind=${kind}`)).findings;

  test('repeats add up, a batch that is sent twice counts once, and the engine names the rules', async () => {
    const wide = await site.member.addRule(group, range([5000, 6000]));
    const narrow = await site.member.addRule(group, {
      ...range(5432),
      remote_ip_prefix: '192.0.2.0/24',
    });
    await site.report(db.id, [
      { port: 5432, connections: 1000 },
      { port: 5433, connections: 5 },
    ]);
    expect(await site.post(await site.report(db.id, [{ port: 5432, connections: 204 }]))).toBe(204);

    const [row] = (await trafficOf(site.member, { port: 'postgres' })).traffic;
    expect(row).toMatchObject({
      interface_id: db.id,
      protocol: 'tcp',
      remote_ip: '192.0.2.1',
      verdict: 'allowed',
      connections: 1204,
    });
    expect(row.rule_ids.toSorted()).toEqual([wide.id, narrow.id].sort());
    const { rules } = await site.member.ok('GET', `/api/v1/security-groups/${group}/use`);
    expect(rules).toContainEqual(
      expect.objectContaining({ rule_id: wide.id, connections: 1209, alone: 5 }),
    );
    expect(rules).toContainEqual(
      expect.objectContaining({ rule_id: narrow.id, connections: 1204, alone: 0 }),
    );
  });

  test('crediting very many rules does not hold up other requests', async () => {
    const rules = Array.from({ length: 2000 }, (_, at) => ({
      id: `rule-${at}`,
      selector: { kind: 'all' },
    }));
    const port = { project_id: site.member.projectId };
    const record: Json = { port, rules, partly: [], connections: 1, last: Date.now() };
    const delays = monitorEventLoopDelay();
    delays.enable();
    await delay(50);
    await storeUse(server.runtime.db, Array(2000).fill(record));
    await delay(50);
    delays.disable();
    expect(delays.max / 1e6).toBeLessThan(1000);
    expect(await server.runtime.db.ruleUse.count({ where: { ...port, connections: 2000 } })).toBe(
      2000,
    );
  });

  test('every filter narrows, pages meet, and a bad one is refused by name', async () => {
    const web = await site.addPort('web-1', [await site.addGroup('web')]);
    const now = Date.now();
    await site.report(web.id, [{ port: 443, at: now - 4 }]);
    await site.report(db.id, [
      { port: 22, isDropped: true, at: now - 1 },
      { port: 53, protocol: 17, direction: 'egress', remote: '2001:db8::53', at: now - 2 },
      { shape: 'scan', places: [1000, 65_535], isDropped: true, at: now - 3 },
      { port: 25, at: now - 2 * HOUR_MS },
    ]);
    const scan = 'a scan of TCP 1000-65535';
    for (const all of [{}, { since: '999999d' }, { since: '0000-01-01' }])
      expect(await portsWhere(all)).toEqual([22, 53, scan, 443, 25]);
    expect(await portsWhere({ verdict: 'dropped' })).toEqual([22, scan]);
    expect(await portsWhere({ security_group_id: group, since: '1h' })).toEqual([22, 53, scan]);
    expect(await portsWhere({ interface_id: web.id })).toEqual([443]);
    expect(await portsWhere({ port: 8080 })).toEqual([scan]);
    for (const filter of [
      { remote_ip: '2001:db8::/32' },
      { protocol: 'UDP' },
      { direction: 'egress' },
    ]) {
      expect(await portsWhere(filter)).toEqual([53]);
    }
    const { next_cursor: cursor } = await trafficOf(site.member, { limit: 2 });
    expect(await portsWhere({ cursor })).toEqual([scan, 443, 25]);

    for (const bad of [
      'since=yesterday',
      'port=70000',
      'remote_ip=10.0.0.256',
      'verdict=maybe',
      'cursor=1',
      'limit=0',
    ]) {
      const { status, body } = await site.member.call('GET', `/api/v1/traffic?${bad}`);
      expect([status, body.NeutronError.message]).toEqual([
        400,
        expect.stringContaining(bad.split('=')[0]),
      ]);
    }
  });

  test('a filter keeps the rows that may hold what it asks for', async () => {
    await site.report(db.id, [
      { shape: 'other', protocol: null, places: [1, 100] },
      { protocol: 132, port: 0 },
    ]);
    expect([await portsWhere({ protocol: 'udp' }), await portsWhere({ port: 2905 })]).toEqual([
      ['assorted traffic'],
      [0],
    ]);
  });

  test('CSV has every page, and a name stays text', async () => {
    await site.report(
      db.id,
      [1, 2, 3, 4, 5].map((port) => ({ port, isDropped: true })),
    );
    const reply = await fetch(`${server.url}/api/v1/traffic?format=csv&limit=2`, {
      headers: { 'x-auth-token': site.member.token! },
    });
    const [header, ...lines] = (await reply.text()).trimEnd().split('\r\n');
    expect(header).toMatch(/^interface_id,interface_name,direction,/);
    expect(lines).toHaveLength(5);
    expect(lines[0]).toContain("'=db-1");
  });

  test('a project sees only its own, and a host speaks only for its own', async () => {
    const other = await addSite(server);
    await other.addPort('twin', []);
    await site.report(db.id, [{ port: 22, isDropped: true }]);
    await other.report(db.id, [{ port: 23, isDropped: true }]);
    other.stop();

    expect(await portsWhere({})).toEqual([22]);
    expect((await trafficOf(other.member)).traffic).toEqual([]);
    expect((await other.member.ok('GET', '/api/v1/traffic/map')).links).toEqual([]);
    expect(outcome(await other.member.call('GET', `/api/v1/traffic?interface_id=${db.id}`))).toBe(
      '404 PortNotFound',
    );
    expect((await trafficOf(server.admin, { interface_id: db.id })).traffic).toHaveLength(1);
  });

  test('quiet, lost and not watched are told apart', async () => {
    const gaps = async (since: number) =>
      (await trafficOf(site.member, { since: new Date(since).toISOString() })).gaps;
    expect(await gaps(0)).toMatchObject([{ kind: 'not_watched', missing: 'all' }]);
    const { from } = await site.report(db.id, []);
    expect(await gaps(from)).toEqual([]);
    await site.report(db.id, [], { lost: 7 });
    expect(await gaps(from)).toMatchObject([{ kind: 'lost', count: 7, is_counted: true }]);
    await site.report(db.id, [], { sees: 'dropped' });
    expect(await gaps(from)).toContainEqual(
      expect.objectContaining({ kind: 'not_watched', missing: 'allowed' }),
    );
  });

  test('the map counts a connection once, though both its ends record it', async () => {
    const app = await site.addPort('app-1', [await site.addGroup('app')]);
    await site.report(app.id, [
      { direction: 'egress', remote: db.ip, port: 5432, connections: 9 },
      { direction: 'egress', remote: db.ip, port: 22, isAnswered: false },
    ]);
    await site.report(db.id, [
      { remote: app.ip, port: 5432, connections: 9 },
      { remote: app.ip, port: 22, isDropped: true },
    ]);
    const ends = { from: { name: 'app' }, to: { name: 'database' } };
    expect((await site.member.ok('GET', '/api/v1/traffic/map')).links).toMatchObject([
      { ...ends, verdict: 'allowed', connections: 9, services: ['TCP 5432'] },
      { ...ends, verdict: 'dropped', connections: 1, services: ['TCP 22'] },
    ]);
  });

  test('the map does not draw as allowed what one end would drop', async () => {
    const cache = await site.addPort('cache-1', [], { enforcement_mode: 'monitor' });
    await site.report(db.id, [{ direction: 'egress', remote: cache.ip, port: 6379 }]);
    await site.report(cache.id, [{ remote: db.ip, port: 6379 }]);
    const links = async (query: string) =>
      (await site.member.ok('GET', `/api/v1/traffic/map?${query}`)).links;
    expect([await links(''), await links('verdict=allowed')]).toMatchObject([
      [{ verdict: 'would_drop' }],
      [],
    ]);
  });

  test('the map draws as allowed what both ends have come to allow', async () => {
    const monitored = { enforcement_mode: 'monitor' };
    const [client, cache] = [await site.addGroup('client'), await site.addGroup('cache')];
    for (const { id } of (await site.member.show('security_group', client)).security_group_rules)
      await site.member.delete('security_group_rule', id);
    const from = await site.addPort('client-1', [client], monitored);
    const to = await site.addPort('cache-1', [cache], monitored);
    const talk = async (at: number) => {
      await site.report(from.id, [{ direction: 'egress', remote: to.ip, port: 6379, at }]);
      await site.report(to.id, [{ remote: from.ip, port: 6379, at }]);
    };
    await talk(Date.now() - HOUR_MS);
    await site.member.addRule(client, { ...range(6379), direction: 'egress' });
    await site.member.addRule(cache, range(6379));
    await talk(Date.now());
    const { links } = await site.member.ok('GET', '/api/v1/traffic/map');
    expect(links.map(({ verdict }: Json) => verdict).sort()).toEqual(['allowed', 'would_drop']);
  });

  test("the map of a sender draws what became of its traffic at the receiver's end", async () => {
    const app = await site.addPort('app-1', [await site.addGroup('app')]);
    const cache = await site.addPort('cache-1', [], { enforcement_mode: 'monitor' });
    await site.report(app.id, [
      { direction: 'egress', remote: cache.ip, port: 6379, connections: 2 },
      { direction: 'egress', remote: db.ip, port: 22, isAnswered: false },
    ]);
    await site.report(cache.id, [{ remote: app.ip, port: 6379, connections: 2 }, { port: 6379 }]);
    await site.report(db.id, [{ remote: app.ip, port: 22, isDropped: true }]);
    expect(
      (await site.member.ok('GET', `/api/v1/traffic/map?interface_id=${app.id}`)).links,
    ).toMatchObject([
      { from: { name: 'app' }, verdict: 'would_drop', connections: 2 },
      { from: { name: 'app' }, verdict: 'dropped', connections: 1 },
    ]);
  });

  test("counts survive their roll-up, detail ends after 30 days, and a rule's last use stays", async () => {
    const rule = await site.member.addRule(group, range(25));
    await site.member.addRule(group, range(80));
    const longAgo = Date.now() - 40 * DAY_MS;
    await site.report(db.id, [{ port: 25, at: longAgo }]);
    for (const hours of [50, 5, 5.02, 0])
      await site.report(db.id, [{ connections: 10, at: Math.round(Date.now() - hours * HOUR_MS) }]);

    while (await ageTraffic(server.runtime.db));
    expect((await trafficOf(site.member)).traffic).toMatchObject([{ port: 80, connections: 40 }]);
    expect((await trafficOf(site.member, { since: '24h' })).traffic).toMatchObject([
      { connections: 30 },
    ]);
    expect(await server.runtime.db.conversation.count({ where: { interface_id: db.id } })).toBe(1);
    expect(
      await server.runtime.db.trafficMinute.count({
        where: { start: { lt: new Date(Date.now() - 2 * HOUR_MS) } },
      }),
    ).toBe(0);
    expect(
      (await site.member.ok('GET', `/api/v1/security-groups/${group}/use`)).rules,
    ).toContainEqual(
      expect.objectContaining({ rule_id: rule.id, last_used: new Date(longAgo).toISOString() }),
    );
  });

  test('a rule and a port that were not used in 30 days are findings, if enough was watched', async () => {
    const { member } = site;
    const ports = await member.create('port_group', { ports: [5432, 6379].map(range) });
    await member.addRule(group, { port_group_id: ports.id });
    const idle = await member.addRule(group, range(8080));
    await site.report(db.id, [{ port: 5432 }], { from: Date.now() - 27.1 * DAY_MS });
    expect([await findings('unused_rule'), await findings('unused_ports')]).toEqual([[], []]);

    const data = { updated_at: new Date(Date.now() - 31 * DAY_MS) };
    await server.runtime.db.rule.updateMany({
      where: { security_group_id: group, direction: 'ingress' },
      data,
    });
    await server.runtime.db.portGroup.updateMany({ where: { id: ports.id }, data });
    await server.runtime.db.membership.updateMany({
      where: { security_group_id: group },
      data: { joined_at: data.updated_at },
    });
    const [[rule, ...more], [entry]] = [
      await findings('unused_rule'),
      await findings('unused_ports'),
    ];
    expect([rule, more]).toMatchObject([
      { rules: [{ id: idle.id }], detail: expect.stringContaining('at least 90%') },
      [],
    ]);
    await member.ok('POST', `/api/v1/findings/${entry.id}/fix`);
    expect((await member.show('port_group', ports.id)).ports).toEqual([range(5432)]);

    // One-way traffic on many ports looks like a scan, and is in use all the same.
    const media = await member.addRule(group, { protocol: 'udp', ...range([10_000, 10_020]) });
    await server.runtime.db.rule.updateMany({ where: { id: media.id }, data });
    await site.report(db.id, [
      { shape: 'scan', protocol: 17, places: [9990, 10_040], isAnswered: false },
    ]);
    expect(await findings('unused_rule')).toMatchObject([{ rules: [{ id: idle.id }] }]);

    await site.addPort('db-2', [group]);
    expect(await findings('unused_rule')).toEqual([]);
  });

  test('a verdict against the policy of that moment is drift, and one from another version is not', async () => {
    await site.report(db.id, [{ port: 22 }], { version: 'older' });
    await site.report(db.id, [{ port: 23, isDropped: true }], { version: site.versionOf(db.id) });
    expect(await findings('drift')).toEqual([]);

    await site.report(db.id, [{ port: 22 }, { direction: 'egress', port: 53, isDropped: true }], {
      version: site.versionOf(db.id),
    });
    const found = await findings('drift');
    expect(found).toMatchObject([{ severity: 'high' }, { severity: 'medium' }]);
    await site.member.ok('POST', `/api/v1/findings/${found[0].id}/fix`);
    expect(await findings('drift')).toMatchObject([{ severity: 'medium' }]);
  });

  test("Neutron's logs select what is exported", async () => {
    const { admin } = server;
    const log = { resource_type: 'security_group', resource_id: group, event: 'DROP' };
    expect(outcome(await site.member.call('POST', '/v2.0/log/logs', { log }))).toBe(
      '403 PolicyNotAuthorized',
    );

    const { id } = (await admin.ok('POST', '/v2.0/log/logs', { log })).log;
    await site.report(db.id, [
      { port: 22, isDropped: true, connections: 3 },
      { direction: 'egress' },
    ]);
    await admin.ok('PUT', `/v2.0/log/logs/${id}`, { log: { enabled: false } });
    await site.report(db.id, [{ port: 23, isDropped: true }]);

    const exported = async () =>
      (await readFile(path.join(folder.dir, 'traffic.jsonl'), 'utf8'))
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line));
    await expect.poll(exported).toMatchObject([
      {
        class_uid: 4001,
        disposition: 'Dropped',
        count: 3,
        src_endpoint: { ip: '192.0.2.1' },
        dst_endpoint: { interface_uid: db.id, port: 22 },
      },
    ]);
    await admin.ok('DELETE', `/v2.0/log/logs/${id}`);
    expect((await admin.ok('GET', '/v2.0/log/logs')).logs).toEqual([]);
  });
});

import { setTimeout as delay } from 'node:timers/promises';

import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';

import { PAGE_SIZE } from '@/lib/model/table-query';
import { ageTraffic } from '@/lib/traffic/retention';
import { DAY_MS, HOUR_MS } from '@/lib/traffic/stored';
import { viewTraffic } from '@/lib/views/traffic';

import { type Json, range } from '../support/client';
import { DATABASES, startTestServer, type TestServer } from '../support/server';
import { addSite, type Site } from './scripted-site';
import { trafficOf } from './support';

describe.each(DATABASES)('on %s', (database) => {
  let server: TestServer;
  let site: Site;
  let group: string;
  let db: { id: string; ip: string };

  beforeAll(async () => void (server = await startTestServer({ database })));
  afterAll(() => server?.stop());
  beforeEach(async () => {
    site = await addSite(server);
    group = await site.addGroup('database');
    db = await site.addPort('db-1', [group]);
  });
  afterEach(() => site.stop());

  const portsOf = ({ traffic }: Json): number[] => traffic.map((row: Json) => row.port);
  /** Port 1 is the most recent. */
  const recordPorts = (count: number, at = Date.now() - HOUR_MS) =>
    site.report(
      db.id,
      Array.from({ length: count }, (_, n) => ({ port: n + 1, at: at - n })),
    );

  describe('paging', () => {
    async function walk(filters: Json, meanwhile: () => Promise<unknown>) {
      let page = await trafficOf(site.member, { ...filters, limit: 1 });
      const ports = portsOf(page);
      while (page.next_cursor) {
        await meanwhile();
        page = await trafficOf(site.member, { ...filters, limit: 1, cursor: page.next_cursor });
        ports.push(...portsOf(page));
      }
      return ports;
    }

    test('gives each row once, though it is seen again or a late record predates it', async () => {
      await recordPorts(3);
      const late = { port: 1, at: Date.now() - DAY_MS };
      expect(await walk({}, () => site.report(db.id, [{ port: 3 }, late]))).toEqual([1, 2, 3]);
    });

    test('counts an age from the first page', async () => {
      await recordPorts(2, Date.now());
      expect(await walk({ since: '2s' }, () => delay(2100))).toEqual([1, 2]);
    });

    test('by last use gives one page, and says that there is more', async () => {
      await recordPorts(3);
      await site.report(db.id, [{ port: 3 }]);
      const page = await trafficOf(site.member, { order: 'last_seen', limit: 2 });
      expect([portsOf(page), page.has_more, page.next_cursor]).toEqual([[3, 1], true, null]);
      const { next_cursor } = await trafficOf(site.member, { limit: 1 });
      for (const more of ['format=csv', `cursor=${next_cursor}`]) {
        const { status } = await site.member.call('GET', `/api/v1/traffic?order=last_seen&${more}`);
        expect(status).toBe(400);
      }
    });

    test('in the panel starts with the most recent, and goes on with exactly the others', async () => {
      const actor = { ...site.member.account, role: 'member' as const };
      const view = async (page?: string): Promise<Json> =>
        (await server.runtime.read(actor, (read) => viewTraffic(read, { page }))).found;
      const count = 2 * PAGE_SIZE + 2;
      await recordPorts(count);
      await site.report(db.id, [{ port: count }]);
      const first = await view();
      expect(portsOf(first).slice(0, 2)).toEqual([count, 1]);

      await site.report(db.id, [{ port: 1 }, { port: count - 1 }]);
      const second = await view(first.next_cursor);
      const ports = [first, second, await view(second.next_cursor)].flatMap(portsOf);
      expect([ports.length, new Set(ports).size]).toEqual([count, count]);
    });
  });

  describe('what is called unused', () => {
    const findings = async (kind = 'unused_rule') =>
      (await site.member.ok('GET', `/api/v1/findings?kind=${kind}`)).findings;
    const setGroups = (id: string, security_groups: string[]) =>
      site.member.update('port', id, { security_groups });

    /** As if all that the project has were made, and watched since, 31 days ago. */
    async function age(records: Json[] = []) {
      const [tables, then] = [server.runtime.db, new Date(Date.now() - 31 * DAY_MS)];
      const where = { project_id: site.member.projectId };
      const change = { where, data: { created_at: then, updated_at: then } };
      await tables.rule.updateMany({ ...change, where: { ...where, direction: 'ingress' } });
      await tables.portGroup.updateMany(change);
      await tables.addressGroup.updateMany(change);
      await tables.interface.updateMany(change);
      await tables.membership.updateMany({
        where: { interface: where },
        data: { joined_at: then, addressed_at: then },
      });
      await site.report(db.id, records, { from: then.getTime() });
    }

    test('a member counts as watched from when it joined, and an update keeps that time', async () => {
      const empty = await site.addGroup('empty');
      const kept = await site.member.addRule(group, range(80));
      await site.member.addRule(empty, range(81));
      const other = await site.addPort('other', []);
      await age();

      await setGroups(db.id, [group, empty]);
      expect(await findings()).toMatchObject([{ rules: [{ id: kept.id }] }]);
      const use = await site.member.ok('GET', `/api/v1/security-groups/${empty}/use`);
      expect(use.watched).toBeLessThan(0.01);
      await setGroups(other.id, [group]);
      expect(await findings()).toEqual([]);
    });

    test('a member does not count as watched while conntrack was too full to read', async () => {
      await site.member.addRule(group, range(80));
      await age();
      expect(await findings()).toHaveLength(1);
      const [first_at, last_at] = [new Date(Date.now() - 20 * DAY_MS), new Date()];
      await server.runtime.db.trafficLoss.create({
        data: {
          interface_id: db.id,
          start: last_at,
          first_at,
          last_at,
          count: 0,
          is_counted: false,
        },
      });
      expect(await findings()).toEqual([]);
    });

    test('a rule is not, once its port group or its address group has grown', async () => {
      const { member } = site;
      const ports = await member.create('port_group', { ports: [range(80)] });
      const list = await member.create('address_group', { addresses: ['192.0.2.0/24'] });
      await member.addRule(group, { port_group_id: ports.id });
      await member.addRule(group, { ...range(81), remote_address_group_id: list.id });
      await age();
      expect(await findings()).toHaveLength(2);

      await member.ok('PUT', `/v2.0/port-groups/${ports.id}/add_ports`, { ports: [range(443)] });
      expect(await findings()).toHaveLength(1);
      await member.ok('PUT', `/v2.0/address-groups/${list.id}/add_addresses`, {
        addresses: ['198.51.100.0/24'],
      });
      expect(await findings()).toEqual([]);
    });

    test.each(['member', 'address'])(
      'neither a rule nor a port is, once its remote group has a new %s',
      async (added) => {
        const remote_group_id = await site.addGroup('app');
        const app = await site.addPort('app-1', [remote_group_id]);
        const ports = await site.member.create('port_group', { ports: [80, 443].map(range) });
        await site.member.addRule(group, { port_group_id: ports.id, remote_group_id });
        await site.member.addRule(group, { ...range(22), remote_group_id });
        await age([{ remote: app.ip }]);
        const found = async () => [...(await findings()), ...(await findings('unused_ports'))];
        await site.member.update('port', app.id, {
          name: 'renamed',
          fixed_ips: [{ ip_address: app.ip }],
        });
        expect(await found()).toHaveLength(2);

        if (added === 'member') await site.addPort('app-2', [remote_group_id]);
        else {
          const allowed_address_pairs = [{ ip_address: '10.0.1.1' }];
          await server.admin.update('port', app.id, { allowed_address_pairs });
        }
        expect(await found()).toEqual([]);
      },
    );

    test('scans of any ranges leave a row for each entry that they met', async () => {
      const { id } = await site.member.create('port_group', {
        ports: [range(53), range(514), range([10_000, 20_000]), range([30_000, 30_010])],
      });
      await site.member.addRule(group, { protocol: 'udp', port_group_id: id });
      const scan = { shape: 'scan', protocol: 17, isAnswered: false };
      await age([
        ...Array.from({ length: 200 }, (_, n) => ({ ...scan, places: [100 + n, 10_000 + n] })),
        { shape: 'other', protocol: null, places: [15_000, 25_000] },
        { ...scan, places: [30_005, 40_000], at: Date.now() - 31 * DAY_MS },
      ]);
      while (await ageTraffic(server.runtime.db));
      expect(await server.runtime.db.portUse.count({ where: { port_group_id: id } })).toBe(2);
      expect(await findings('unused_ports')).toMatchObject([
        { title: 'Not used in 30 days: 53, 30000-30010' },
      ]);
    });
  });

  test('a replay lists once a connection that breaks at both of its ends', async () => {
    const { member } = site;
    const { id: clients, security_group_rules } = await member.create('security_group', {});
    for (const { id } of security_group_rules) await member.delete('security_group_rule', id);
    const ports = await member.create('port_group', { ports: [80, 5432].map(range) });
    await member.addRule(clients, { port_group_id: ports.id, direction: 'egress' });
    await member.addRule(group, { port_group_id: ports.id });
    const app = await site.addPort('app-1', [clients]);
    const [sent, at] = [{ direction: 'egress', port: 5432 }, Date.now() - HOUR_MS];
    await site.report(app.id, [
      { ...sent, remote: db.ip, connections: 4 },
      { ...sent, at },
    ]);
    await site.report(db.id, [{ remote: app.ip, port: 5432, connections: 9, at: at - 1 }]);

    const route = `/v2.0/port-groups/${ports.id}/remove_ports?dry_run=true`;
    const { impact } = await member.ok('PUT', route, { ports: [range(5432)] });
    expect(impact.traffic).toMatchObject({
      break_count: 2,
      breaks: [{ connections: 9, is_live: true }, { remote_ip: '192.0.2.1' }],
    });
  });

  test("a proposal does not count other projects' members of a shared group", async () => {
    const other = await addSite(server);
    await site.member.share('security_group', group, other.member.projectId);
    await other.addPort('borrower', [group]);
    other.stop();
    const proposal = await site.member.ok('GET', `/api/v1/security-groups/${group}/proposal`);
    expect(proposal.members).toBe(1);
  });
});

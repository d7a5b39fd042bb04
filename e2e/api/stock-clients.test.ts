import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { importFile } from '../import/support';
import { type Client, ingress, type Json, outcome, range } from '../support/client';
import { DATABASES, startTestServer, type TestServer } from '../support/server';
import { CheckedClient } from './checked-client';

const SDK = 'openstacksdk/0.101.0 keystoneauth1/5.0.0 python-requests/2.28.1 CPython/3.11.2';
const TOFU = 'HashiCorp Terraform/1.11.5 Terraform Plugin SDK/1.15.0 gophercloud/2.0.0';
const RULE = 'security_group_rule';
const RULES = '/v2.0/security-group-rules';

class Library extends CheckedClient {
  constructor(
    client: Client,
    private readonly userAgent = SDK,
  ) {
    super(client);
  }

  override call(method: string, path: string, body?: unknown, headers = {}) {
    return super.call(method, path, body, { 'user-agent': this.userAgent, ...headers });
  }
}

const spans = (rules: Json[]) =>
  rules
    .filter(({ direction }) => direction === 'ingress')
    .map(({ port_range_min: min, port_range_max: max }) => `${min}-${max}`)
    .sort();

describe.each(DATABASES)('on %s', (database) => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startTestServer({ database });
  });
  afterAll(() => server?.stop());

  async function start(...entries: Parameters<typeof range>[0][]) {
    const member = await server.admin.addAccount();
    const group = await member.create('security_group', { name: 'web' });
    const ports = await member.create('port_group', { name: 'alt', ports: entries.map(range) });
    const rule = await member.addRule(group.id, { port_group_id: ports.id });
    const sdk = new Library(member);
    const list = (query = '') => sdk.list(RULE, `security_group_id=${group.id}&${query}`);
    const idOf = async (port: number) => (await list(`port_range_min=${port}`))[0].id as string;
    return { member, group, ports, rule, sdk, list, idOf };
  }

  test('each library sees ranges wherever a rule is shown, and other callers the one rule', async () => {
    const { member, group, rule, ports, sdk } = await start(8443, [8000, 8010]);
    const both = ['8000-8010', '8443-8443'];
    for (const agent of [SDK, TOFU, 'python-neutronclient', 'script.py keystoneauth1/5.0.0']) {
      const client = new Library(member, agent);
      const groups = [
        await client.show('security_group', group.id),
        ...(await client.list('security_group', 'name=web')),
        await client.update('security_group', group.id, { description: agent }),
      ];
      for (const each of groups) expect(spans(each.security_group_rules)).toEqual(both);
      const listed = await client.list(RULE, 'protocol=tcp');
      expect(spans(listed)).toEqual(both);
      for (const each of listed) expect(await client.show(RULE, each.id)).toEqual(each);
      expect(await client.show(RULE, rule.id)).toMatchObject({
        ...range([8000, 8010]),
        port_group_id: null,
      });
    }
    expect(await sdk.list(RULE, 'protocol=tcp&port_range_max=8443&fields=port_range_min')).toEqual([
      { port_range_min: 8443 },
    ]);
    expect(await member.list(RULE, 'protocol=tcp')).toEqual([rule]);
    expect(await sdk.list(RULE, `port_group_id=${ports.id}`)).toEqual([rule]);
    expect(await sdk.list(RULE, 'protocol=tcp&fields=port_group_id')).toEqual([
      { port_group_id: ports.id },
    ]);
    const udp = await sdk.addRule(group.id, { protocol: 'udp', port_group_id: ports.id });
    expect(udp.port_group_id).toBe(ports.id);
  });

  test('ids outlast changes to the port group, and an empty one gives no rule', async () => {
    const { member, group, ports, rule, sdk, list, idOf } = await start(80, 443, 8443);
    const [https, last] = [await idOf(443), await idOf(8443)];
    await member.changePorts('add_ports', ports.id, 500);
    await member.changePorts('remove_ports', ports.id, 80);
    expect([await idOf(443), await idOf(8443)]).toEqual([rule.id, last]);
    expect(await sdk.show(RULE, https)).toMatchObject({ id: https, ...range(443) });
    expect(spans(await list(`id=${last}&id=${rule.id}`))).toEqual(['443-443', '8443-8443']);

    await server.runtime.db.portGroup.update({
      where: { id: ports.id },
      data: { updated_at: new Date('2999-01-01') },
    });
    expect(await list('changed_since=2998-01-01')).toHaveLength(3);

    await member.changePorts('remove_ports', ports.id, 443, 500, 8443);
    expect(spans(await list())).toEqual([]);
    expect(spans((await sdk.show('security_group', group.id)).security_group_rules)).toEqual([]);
    for (const id of [rule.id, last]) {
      expect(outcome(await sdk.call('GET', `${RULES}/${id}`))).toBe(
        '404 SecurityGroupRuleNotFound',
      );
    }
  });

  test('sorting and paging go as they would over ordinary rules', async () => {
    const { member, group, ports, sdk } = await start(22, [22, 900], 80, [100, 200], 443);
    await member.addRule(group.id, { protocol: 'udp', port_group_id: ports.id });
    for (const port of [23, 500]) await member.addRule(group.id, range(port));
    const all = await sdk.list(RULE);
    expect(all).toHaveLength(18);

    for (const [key, dir] of [
      ['id', 'asc'],
      ['id', 'desc'],
      ['port_range_min', 'asc'],
      ['port_range_max', 'desc'],
      ['protocol', 'desc'],
    ] as const) {
      const rank = (rule: Json) => rule[key] ?? (key === 'protocol' ? '~' : Infinity);
      const expected = all.toSorted((a, b) =>
        rank(a) === rank(b) ? 0 : (rank(a) < rank(b) ? -1 : 1) * (dir === 'asc' ? 1 : -1),
      );
      const query = `sort_key=${key}&sort_dir=${dir}&limit=4`;
      expect(await everyPage(sdk, query), query).toEqual(expected);
      const back = await sdk.list(RULE, `${query}&page_reverse=true&marker=${expected[9].id}`);
      expect(back, query).toEqual(expected.slice(5, 9));
    }
    for (const bad of ['port_range_min=ssh', 'colour=red', 'sort_key=colour&sort_dir=asc']) {
      expect(outcome(await sdk.call('GET', `${RULES}?${bad}`))).toBe('400 HTTPBadRequest');
    }
  });

  test('one of several ranges is not deleted, changed or made again, and has its tags', async () => {
    const { member, group, ports, rule, sdk, idOf } = await start(8000, 8443);
    const second = await idOf(8443);
    for (const id of [rule.id, second]) {
      const refusals = [
        await sdk.tryDelete(RULE, id),
        await sdk.tryUpdate(RULE, id, { remote_ip_prefix: '10.0.0.0/8' }),
        await sdk.tryUpdate(RULE, id, { port_range_min: null, port_range_max: null }),
      ];
      for (const { status, body } of refusals) {
        expect([status, body.NeutronError.message]).toEqual([409, expect.stringMatching('"alt"')]);
      }
    }
    const twin = ingress(group.id, { ...range(8443), protocol: 6, remote_ip_prefix: '0.0.0.0/0' });
    const bulk = { security_group_rules: [ingress(group.id, range(1)), twin] };
    for (const reply of [await sdk.tryCreate(RULE, twin), await sdk.call('POST', RULES, bulk)]) {
      expect(outcome(reply)).toBe('409 SecurityGroupRuleExists');
      expect(reply.body.NeutronError.message).toContain(`Rule id is ${second}.`);
    }
    expect(await member.list(RULE, 'protocol=tcp')).toEqual([rule]);

    await sdk.ok('PUT', `${RULES}/${second}/tags/blue`);
    expect(await sdk.ok('GET', `${RULES}/${second}/tags`)).toEqual({ tags: ['blue'] });
    const described = await sdk.update(RULE, second, { description: 'Alternative' });
    expect(described).toMatchObject({ id: second, ...range(8443), tags: ['blue'] });
    expect(await member.show(RULE, rule.id)).toMatchObject({ port_group_id: ports.id });
    const other = await sdk.addRule(group.id, range(8444));
    expect(outcome(await sdk.tryUpdate(RULE, other.id, range(8443)))).toMatch('RuleExists');
  });

  test("a range is hidden from other projects, and read-only for a share's target", async () => {
    const { member, group, idOf } = await start(8000, 8443);
    const [second, other] = [await idOf(8443), new Library(await server.admin.addAccount())];
    const attempts = async () => [
      (await other.call('GET', `${RULES}/${second}`)).status,
      (await other.call('PUT', `${RULES}/${second}/tags/mine`)).status,
      (await other.tryUpdate(RULE, second, { description: 'Mine' })).status,
      (await other.tryDelete(RULE, second)).status,
    ];
    expect(await attempts()).toEqual([404, 404, 404, 404]);
    await member.share('security_group', group.id, other.projectId);
    expect(await attempts()).toEqual([200, 403, 403, 403]);
  });

  test("OpenTofu's replacement of an imported rule admits no more than the rule did", async () => {
    const { member, group, rule, list } = await start(8000);
    const replace = async (id: string, userAgent = TOFU) => {
      const tofu = new Library(member, userAgent);
      const { port_range_min, port_range_max } = await tofu.show(RULE, id);
      const deleted = await tofu.tryDelete(RULE, id);
      if (deleted.status === 204) await tofu.addRule(group.id, { port_range_min, port_range_max });
      return deleted.body.NeutronError?.message;
    };
    expect(await replace(rule.id)).toBeUndefined();
    expect(spans(await member.list(RULE, 'protocol=tcp'))).toEqual(['8000-8000']);

    const brief = await member.addRule(group.id, {
      ...range(22),
      expires_at: '2999-01-01T00:00:00Z',
    });
    expect(await replace(brief.id)).toMatch('would stay for good');
    const offices = await member.create('address_group', { addresses: ['192.0.2.0/24'] });
    const narrow = await member.addRule(group.id, { remote_address_group_id: offices.id });
    const provider = (version: string) => `${TOFU} Terraform Provider OpenStack/${version}`;
    for (const agent of [TOFU, provider('3.1.0')]) {
      expect(await replace(narrow.id, agent)).toMatch('would admit every address');
    }
    await new Library(member, provider('3.2.0')).delete(RULE, narrow.id);
    await new Library(member).delete(RULE, brief.id);
    expect(spans(await list())).toEqual(['8000-8000']);
  });

  test('the importer takes a listing back exactly', async () => {
    const { member, group, sdk } = await start(80, [81, 90], [85, 95], 443);
    const before = await member.show('security_group', group.id);
    const listing = await sdk.ok('GET', `${RULES}?security_group_id=${group.id}`);
    await importFile(member, JSON.stringify(listing), 'replace=true');
    expect(await member.show('security_group', group.id)).toEqual(before);
    const other = await server.admin.addAccount();
    await importFile(other, JSON.stringify(listing));
    const imported = await other.list(RULE, 'protocol=tcp');
    expect(spans(imported)).toEqual(['443-443', '80-80', '81-90', '85-95']);
  });

  test('ten million ranges, the most that quotas allow, are paged and never built', async () => {
    const { member, group, ports, sdk } = await start(
      ...Array.from({ length: 1000 }, (_, at) => 2 * at + 1),
    );
    await server.runtime.db.rule.createMany({
      data: Array.from({ length: 9990 }, (_, at) => ({
        id: crypto.randomUUID(),
        project_id: member.projectId,
        security_group_id: group.id,
        direction: 'ingress' as const,
        ethertype: 'IPv4' as const,
        protocol: 'tcp',
        port_group_id: ports.id,
        remote_ip_prefix: `10.0.${at >> 8}.${at & 255}/32`,
        fingerprint: String(at),
      })),
    });
    const query = 'protocol=tcp&sort_key=port_range_min&sort_dir=desc&fields=port_range_min';
    const first = await sdk.ok('GET', `${RULES}?${query}`);
    const second = await sdk.ok('GET', nextOf(first)!);
    const ends = [first, second].map(({ security_group_rules: page }) => [
      page.length,
      page[0].port_range_min,
      page.at(-1).port_range_min,
    ]);
    expect(ends).toEqual([
      [25_000, 1999, 1995],
      [25_000, 1995, 1989],
    ]);
    const whole = await sdk.call('GET', `/v2.0/security-groups/${group.id}`);
    expect(outcome(whole)).toBe('400 LimitExceeded');
    expect(await sdk.list('security_group', 'name=web&fields=id')).toEqual([{ id: group.id }]);
  });
});

function nextOf(page: Json): string | undefined {
  const href = page.security_group_rules_links?.find(({ rel }: Json) => rel === 'next')?.href;
  return href?.slice(href.indexOf('/v2.0'));
}

async function everyPage(client: Client, query: string) {
  const rules: Json[] = [];
  for (let path: string | undefined = `${RULES}?${query}`; path;) {
    const page = await client.ok('GET', path);
    rules.push(...page.security_group_rules);
    path = nextOf(page);
  }
  return rules;
}

import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';

import { ageTraffic } from '@/lib/traffic/retention';
import { loadRuleUse } from '@/lib/traffic/use';

import { type Json, range } from '../support/client';
import {
  addPolicy,
  allow,
  changePolicy,
  deletePolicies,
  deny,
  pass,
  quarantinePath,
} from '../support/operator-policies';
import { startTestServer, type TestServer } from '../support/server';
import { addSite, type Site } from '../traffic/scripted-site';
import { trafficOf } from '../traffic/support';

const HOSTILE = '203.0.113.9';
const tcp = (port: number) => ({ protocol: 'tcp', ...range(port) });

let server: TestServer;
let site: Site;
let group: string;

beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server?.stop());
beforeEach(async () => {
  site = await addSite(server);
  group = await site.addGroup('web');
});
afterEach(async () => {
  site.stop();
  await deletePolicies(server.admin);
});

const addOwnPolicy = (rules: object[], attributes: object = {}) =>
  addPolicy(server.admin, rules, { project_id: site.member.projectId, ...attributes });
const byPort = async (client = site.member, filters = {}): Promise<Record<number, Json>> =>
  Object.fromEntries(
    (await trafficOf(client, filters)).traffic.map((row: Json) => [row.port, row]),
  );
const drift = async () => (await site.member.ok('GET', '/api/v1/findings?kind=drift')).findings;
const proposed = async (id = group) =>
  (await site.member.ok('GET', `/api/v1/security-groups/${id}/proposal`)).rules
    .map(({ text }: Json) => text)
    .sort();

test("a row names the operator rule that decided it, which takes the use from the group's rule", async () => {
  const own = await site.member.addRule(group, range([1, 100]));
  const policy = await addOwnPolicy(
    [
      pass(tcp(80)),
      deny({ protocol: 'tcp', ...range([22, 80]) }),
      allow(tcp(90)),
      allow(tcp(9100)),
    ],
    { name: 'baseline' },
  );
  const { id } = await site.addPort('web-1', [group]);
  const records = [
    { port: 22, isDropped: true, connections: 7 },
    { port: 80 },
    { port: 90, connections: 5 },
    { port: 9100 },
    { port: 200, isDropped: true },
  ];
  await site.report(id, records, { version: site.versionOf(id) });

  const [, denial, overlapping, monitoring] = policy.rules.map((rule: Json) => rule.id);
  const decided_by = { kind: 'operator_policy', id: policy.id, name: 'baseline' };
  expect(await byPort()).toMatchObject({
    22: { verdict: 'dropped', rule_ids: [denial], decided_by },
    80: { verdict: 'allowed', rule_ids: [own.id], decided_by: null },
    90: { verdict: 'allowed', rule_ids: [overlapping], decided_by },
    9100: { verdict: 'allowed', rule_ids: [monitoring], decided_by },
    200: { verdict: 'dropped', rule_ids: [], decided_by: null },
  });
  expect(await drift()).toEqual([]);
  const csv = await fetch(`${server.url}/api/v1/traffic?format=csv&port=22`, {
    headers: { 'x-auth-token': site.member.token },
  });
  expect(await csv.text()).toMatch(new RegExp(`,decided_by\\s+.*,${denial},policy baseline`));

  await ageTraffic(server.runtime.db);
  const actor = { ...site.member.account, role: 'member' as const };
  const uses = await server.runtime.read(actor, (read) =>
    loadRuleUse(read, [own.id, denial, overlapping]),
  );
  expect([own.id, denial, overlapping].map((each) => uses.get(each)?.connections)).toEqual([
    1, 7, 5,
  ]);

  await site.report(id, [{ port: 23 }], { version: site.versionOf(id) });
  expect(await drift()).toHaveLength(1);

  const elsewhere = (await server.admin.addAccount()).projectId;
  await changePolicy(server.admin, policy, { project_id: elsewhere, name: 'secret' });
  expect((await byPort())[22].decided_by).toBeNull();
  expect((await byPort(server.admin, { interface_id: id }))[22].decided_by.name).toBe('secret');
});

test('records follow a block list as it changes, and a quarantine as it comes and goes', async () => {
  const own = await site.member.addRule(group, range([1, 100]));
  const list = await server.admin.create('address_group', { addresses: ['198.51.100.0/24'] });
  const { id } = await site.addPort('web-1', [group]);
  const seen = async (port: number, record: object = {}) => {
    await site.report(id, [{ port, remote: HOSTILE, ...record }]);
    const { rule_ids, decided_by } = (await byPort())[port];
    return decided_by?.kind ?? rule_ids;
  };

  expect(await seen(1)).toEqual([own.id]);
  await addOwnPolicy([deny({ remote_address_group_id: list.id })]);
  expect(await seen(2, { remote: '198.51.100.1', isDropped: true })).toBe('operator_policy');
  await server.admin.ok('PUT', `/v2.0/address-groups/${list.id}/add_addresses`, {
    addresses: [HOSTILE],
  });
  expect(await seen(3, { isDropped: true })).toBe('operator_policy');
  const crowd = { shape: 'many_peers', remote: '0.0.0.0/0', isDropped: true };
  expect([await seen(4, crowd), await seen(400, crowd)]).toEqual(['operator_policy', []]);

  await server.admin.ok('PUT', quarantinePath(id), { reason: 'It scans', allow: '10.9.0.7' });
  expect(await seen(5, { remote: '10.9.0.7' })).toBe('quarantine');
  expect(await seen(6, { remote: '10.9.0.8', isDropped: true })).toBe('quarantine');
  await server.admin.ok('DELETE', quarantinePath(id));
  expect(await seen(7, { remote: '10.9.0.8' })).toEqual([own.id]);
});

test('in monitor mode only what is left to the default deny would drop, and only that is proposed', async () => {
  const { id } = await site.addPort('web-1', [group], { enforcement_mode: 'monitor' });
  await site.member.addRule(group, range(443));
  await site.report(id, [{ port: 8080 }, { port: 8081 }]);
  await addOwnPolicy([
    deny({ remote_ip_prefix: HOSTILE }),
    deny(tcp(8080)),
    allow({ protocol: 'tcp', ...range([8081, 8082]) }),
  ]);
  await site.report(id, [
    { port: 8082 },
    { port: 8083 },
    { port: 22, remote: HOSTILE, isDropped: true },
    { port: 23, remote: HOSTILE, connections: 0 },
    { port: 443, shape: 'many_peers', remote: '0.0.0.0/0' },
  ]);

  const rows = await byPort();
  expect([22, 23, 443, 8082, 8083].map((port) => rows[port]?.verdict)).toEqual([
    'dropped',
    undefined,
    'allowed',
    'allowed',
    'would_drop',
  ]);
  expect(await proposed()).toEqual(['Allow TCP 8083 from 192.0.2.1']);
  await server.admin.ok('PUT', quarantinePath(id), { reason: 'It scans', allow: '10.9.0.7' });
  expect(await proposed()).toEqual([]);
});

test('a stateless group is proposed no rule for replies that an operator already allows', async () => {
  const stateless = await site.member.create('security_group', { stateful: false });
  for (const { id } of stateless.security_group_rules)
    await site.member.delete('security_group_rule', id);
  await addOwnPolicy([allow({ direction: 'egress', remote_ip_prefix: '10.9.0.0/24' })]);
  const { id } = await site.addPort('web-1', [stateless.id], { enforcement_mode: 'monitor' });
  await site.report(id, [{ port: 8083 }, { port: 8084, remote: '10.9.0.7' }]);
  expect(await proposed(stateless.id)).toEqual([
    'Allow TCP 1024-65535 to 192.0.2.1',
    'Allow TCP 8083 from 192.0.2.1',
    'Allow TCP 8084 from 10.9.0.7',
  ]);
});

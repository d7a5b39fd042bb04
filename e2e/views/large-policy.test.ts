// A policy this large is analysed in a thread, which must give what a small one gives in place.
import { afterAll, beforeAll, expect, test } from 'vitest';

import { deferImpact, deferMaps } from '@/lib/analysis/impact/analyses';
import type { Read, Write } from '@/lib/model/context';
import type { Deferred } from '@/lib/model/deferred';
import { portSet } from '@/lib/policy/port-set';
import { createRule } from '@/lib/resources/rules/create';
import { viewAllFindings, viewFindings, viewFirstFindings } from '@/lib/views/findings';
import { viewGroupAcls, viewGroupRules } from '@/lib/views/group-rules';
import { viewInterface, viewInterfaceCoverage } from '@/lib/views/interfaces';
import { viewOverview } from '@/lib/views/overview';
import { viewReachability } from '@/lib/views/reachability';
import { whoCanReach } from '@/lib/views/who-can-reach';

import { type Client, ingress, type Json, outcome, range } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';

const SOURCES = 120;

let server: TestServer;
let member: Client;
let group: Json;
let port: Json;
let impact: Json;

const readAs = <T>(work: (read: Read) => Promise<T | Deferred<T>>) =>
  server.runtime.read({ ...member.account, role: 'member' }, work);

beforeAll(async () => {
  server = await startTestServer();
  member = await server.admin.addAccount();
  const network = await member.createNetwork('10.0.0.0/24');
  group = await member.create('security_group');
  port = await member.create('port', { network_id: network.id, security_groups: [group.id] });
  const { id } = await member.create('port_group', {
    ports: Array.from({ length: 999 }, (_, at) => range(20 + 2 * at)),
  });
  const security_group_rules = Array.from({ length: SOURCES }, (_, at) =>
    ingress(group.id, { port_group_id: id, remote_ip_prefix: `44.${2 * at}.0.0/15` }),
  );
  ({ impact } = await member.ok('POST', '/v2.0/security-group-rules?dry_run=true', {
    security_group_rules,
  }));
  await member.ok('POST', '/v2.0/security-group-rules', { security_group_rules });
});
afterAll(() => server?.stop());

test.each<[string, (read: Read) => Promise<Deferred<unknown>>]>([
  ['the overview', (read) => viewOverview(read, {})],
  ["a group's rules", (read) => viewGroupRules(read, group.id, { 'ingress-page': '2' })],
  [
    "an interface's maps",
    async (read) => viewInterfaceCoverage(read, await viewInterface(read, port.id)),
  ],
  ['its ACLs', (read) => viewGroupAcls(read, group.id, {})],
  ['a page of findings', (read) => viewFindings(read, {})],
  ['the first findings', (read) => viewFirstFindings(read)],
  ['all findings', (read) => viewAllFindings(read, {})],
  [
    'reachability',
    (read) =>
      viewReachability(read, { family: 4, q: '', from: 'internet', to: group.id, mostRules: 50 }),
  ],
  [
    'who can reach',
    (read) => whoCanReach(read, { ports: portSet([{ min: 22, max: 30 }]), protocols: [6] }),
  ],
])('%s is the same from a thread, and small', async (_, view) => {
  const { deferred } = await readAs(async (read) => ({ deferred: await view(read) }));
  expect(deferred.isLarge).toBe(true);
  expect(() => JSON.stringify({ deferred })).toThrow('must not leave the server');
  const result = await readAs(view);
  expect(result).toEqual(await deferred.runHere());
  expect(JSON.stringify(result).length).toBeLessThan(250_000);
});

test('a refusal comes out of the thread as it is', async () => {
  const matrix = readAs((read) =>
    viewReachability(
      { ...read, limits: { ...read.limits, matrixGroups: 0 } },
      { family: 4, q: '' },
    ),
  );
  await expect(matrix).rejects.toMatchObject({
    code: 'LimitExceeded',
    details: { fields: [{ field: 'q' }] },
  });
});

test('an impact lists its first effects, and counts the rest', () => {
  const [{ effects, more_effects }] = impact.cases;
  expect(more_effects).toEqual({ opens: SOURCES - effects.length, closes: 0 });
  expect(effects[0].services.protocols[0].ports).toHaveLength(999);
  expect(JSON.stringify(impact).length).toBeLessThan(250_000);
});

test('a preview from a thread is the one that the save then checks, in place', async () => {
  const other = await server.admin.addAccount();
  const { id } = await other.create('security_group');
  for (const first of [0, 700, 1400]) {
    const security_group_rules = Array.from({ length: 700 }, (_, at) =>
      ingress(id, {
        ...range(80),
        remote_ip_prefix: `10.${(first + at) >> 8}.${(first + at) & 255}.0/25`,
      }),
    );
    await other.ok('POST', '/v2.0/security-group-rules', { security_group_rules });
  }
  const actor = { ...other.account, role: 'member' as const };
  const work = (write: Write) =>
    createRule(write, ingress(id, { ...range(80), remote_ip_prefix: '10.0.0.0/24' }));
  const { impact, input, maps } = await server.runtime.preview(actor, work);
  expect([deferImpact(input, actor).isLarge, deferMaps(input, actor).isLarge]).toEqual([
    true,
    true,
  ]);
  expect(impact.cases[0]?.effects).toMatchObject([
    { text: 'Opens TCP 80 from 10.0.0.128/25 in 10.0.0.0/24' },
  ]);
  expect(await maps()).toMatchObject([{ changes: [{ effect: 'opens', min: 80 }] }]);
  await server.runtime.write(actor, work, { review: { token: impact.token, confirmed: false } });
});

test('who can reach refuses to list every range of every rule', async () => {
  expect(outcome(await member.call('GET', '/api/v1/who-can-reach?ports=all'))).toMatch(
    /^4\d\d LimitExceeded/,
  );
  expect((await member.ok('GET', '/api/v1/who-can-reach?ports=22')).sources).toHaveLength(SOURCES);
});

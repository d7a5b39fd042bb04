// Each test asks the same of an address that another project has in a shared group, and of one that it has not.
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';

import { viewInterface, viewInterfaceCoverage } from '@/lib/views/interfaces';

import { type Client, ingress, type Json, range } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';

const [HELD, FREE] = ['172.16.0.5', '172.16.0.77'];

let server: TestServer;
let member: Client;
let other: Client;
let network: Json;
let shared: Json;
let web: Json;
let webPort: Json;

beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server?.stop());

beforeEach(async () => {
  [member, other] = [await server.admin.addAccount(), await server.admin.addAccount()];
  network = await member.createNetwork('172.16.0.0/24');
  shared = await member.create('security_group', { name: 'shared' });
  await member.share('security_group', shared.id, other.projectId);
  const theirs = await other.createNetwork('172.16.0.0/24');
  await other.create('port', {
    network_id: theirs.id,
    fixed_ips: [{ ip_address: HELD }],
    security_groups: [shared.id],
  });
  web = await member.create('security_group', { name: 'web' });
  webPort = await member.create('port', portAt('172.16.0.200', web.id));
});

const portAt = (ip_address: string, ...security_groups: string[]) => ({
  name: 'own',
  network_id: network.id,
  fixed_ips: [{ ip_address }],
  security_groups,
});
const from = (address: string) => ({ ...range(22), remote_ip_prefix: `${address}/32` });
const fromShared = () => ({ ...range(22), remote_group_id: shared.id });
const tryRule = async (groupId: string, attributes: object) =>
  (
    await member.call('POST', '/v2.0/security-group-rules?dry_run=true', {
      security_group_rule: ingress(groupId, attributes),
    })
  ).body;
const addGuardrail = (action: string, remote = ['anywhere']) =>
  server.admin.ok('POST', '/api/v1/guardrails', {
    name: `ssh-${member.projectId}`,
    project_id: member.projectId,
    remote,
    mode: 'never',
    services: ['tcp/22'],
    action,
  });

/** Gives the answer, once it is seen to be the same for both addresses. */
async function sameForBoth(ask: (address: string) => Promise<unknown>): Promise<Json> {
  const answers: string[] = [];
  for (const address of [HELD, FREE]) {
    const text = JSON.stringify(await ask(address), (key, value) =>
      key === 'token' || key === 'id' ? undefined : value,
    );
    answers.push(text.replaceAll(address, 'ADDRESS'));
  }
  expect(answers[0]).toBe(answers[1]);
  return JSON.parse(answers[0]!);
}

async function whileRule<T>(attributes: object, work: (rule: Json) => Promise<T>): Promise<T> {
  const rule = await member.addRule(web.id, attributes);
  return work(rule).finally(() => member.delete('security_group_rule', rule.id));
}

test('a preview of the group in one security group, and of temporary rules in another', async () => {
  const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString();
  const spare = await member.create('security_group', { name: 'spare' });
  const office = { remote_ip_prefix: '192.0.2.0/24' };
  const security_group_rules = [
    ingress(spare.id, fromShared()),
    ingress(web.id, { ...office, ...range(80) }),
    ingress(web.id, { ...office, ...range(443), expires_at: inDays(1) }),
  ];
  const { impact } = await sameForBoth((address) =>
    whileRule({ ...from(address), ...range(80), expires_at: inDays(2) }, () =>
      member.ok('POST', '/v2.0/security-group-rules?dry_run=true', { security_group_rules }),
    ),
  );
  expect(impact.cases).toHaveLength(2);
});

test('a preview of a prefix beside the group, and of the group beside a prefix', async () => {
  const group = await sameForBoth((address) =>
    whileRule(from(address), () => tryRule(web.id, fromShared())),
  );
  expect(group.impact.cases).toMatchObject([
    { effects: [{ text: 'Opens TCP 22 from group shared (IPv4)' }] },
  ]);

  await member.addRule(web.id, fromShared());
  const prefix = await sameForBoth((address) => tryRule(web.id, from(address)));
  expect(prefix.impact.cases).toMatchObject([
    {
      effects: [{ text: 'Opens TCP 22 from ADDRESS/32' }],
      notes: [expect.stringContaining('may be open already')],
    },
  ]);
  const deletion = await sameForBoth((address) =>
    whileRule(from(address), ({ id }) =>
      member.ok('DELETE', `/v2.0/security-group-rules/${id}?dry_run=true`),
    ),
  );
  expect(deletion.impact.cases[0].notes).toEqual([expect.stringContaining('may stay open')]);
});

test('a rule from anywhere still covers the group, without a doubt', async () => {
  await member.addRule(web.id, range(22));
  expect((await tryRule(web.id, fromShared())).impact).toMatchObject({
    effective: false,
    cases: [],
  });
});

test('a preview of joining the group with that address', async () => {
  await member.addRule(web.id, fromShared());
  const { impact } = await sameForBoth((address) =>
    member.ok('POST', '/v2.0/ports?dry_run=true', { port: portAt(address, shared.id) }),
  );
  expect(JSON.stringify(impact)).toContain('Opens TCP 22 from part of group shared');
});

test('the count of interfaces in other projects', async () => {
  await member.addRule(shared.id, fromShared());
  const { impact } = await sameForBoth((address) => tryRule(shared.id, from(address)));
  expect(impact.elsewhere).toEqual({ projects: 1, interfaces: 1 });
});

test("a guardrail's refusal", async () => {
  await member.addRule(web.id, fromShared());
  await addGuardrail('refuse');
  const refusal = await sameForBoth((address) => tryRule(web.id, from(address)));
  expect(refusal.NeutronError.message).toContain('TCP 22 from ADDRESS would pass');
});

test.each([
  ['172.16.0.0/28', 'TCP 22 from an address that is not shown would pass'],
  ['internet', '"effective":true'],
])('a guardrail against %s judges the group by its real addresses', async (remote, answer) => {
  await addGuardrail('refuse', [remote]);
  expect(JSON.stringify(await tryRule(web.id, fromShared()))).toContain(answer);
});

test('findings', async () => {
  await member.addRule(web.id, fromShared());
  await addGuardrail('warn');
  const details = await sameForBoth((address) =>
    whileRule(from(address), async () =>
      (await member.ok('GET', '/api/v1/findings?kind=guardrail')).findings
        .map(({ detail }: Json) => detail)
        .sort(),
    ),
  );
  expect(details).toEqual([
    expect.stringContaining('from ADDRESS passes'),
    expect.stringContaining('not shown'),
  ]);
});

test('the order of the rows on a map', async () => {
  await member.addRule(web.id, fromShared());
  const actor = { ...member.account, role: 'member' as const };
  const kinds = (address: string) =>
    whileRule(from(address), async () => {
      const { ingress } = await server.runtime.read(actor, async (read) =>
        viewInterfaceCoverage(read, await viewInterface(read, webPort.id)),
      );
      return ingress.coverage.rows.map(({ source }) => source.kind);
    });
  expect([await kinds('172.16.0.4'), await kinds('172.16.0.6')]).toEqual([
    ['prefix', 'group'],
    ['prefix', 'group'],
  ]);
});

test('reachability and Explain, from an own interface with that address', async () => {
  await member.addRule(web.id, fromShared());
  const senders = await member.create('security_group', { name: 'senders' });
  const question = {
    port_id: webPort.id,
    direction: 'ingress',
    protocol: 'tcp',
    port: 22,
    trace: false,
  };
  const ask = async (address: string, ...groups: string[]) => {
    const { id } = await member.create('port', portAt(address, ...groups));
    const matrix = await member.ok('GET', `/api/v1/reachability?from=${senders.id}&to=${web.id}`);
    const { verdict } = await member.ok('POST', '/api/v1/explain', {
      ...question,
      remote_port_id: id,
    });
    await member.delete('port', id);
    return { matrix, verdict };
  };
  const outsider = await sameForBoth((address) => ask(address, senders.id));
  expect(outsider.verdict).toBe('unknown');
  expect(JSON.stringify(outsider.matrix)).toContain('TCP 22');
  expect((await ask(FREE, senders.id, shared.id)).verdict).toBe('allow');
});

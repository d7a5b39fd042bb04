import { afterAll, beforeAll, expect, test } from 'vitest';

import { comparisonsOf } from '@/lib/analysis/impact/comparisons';
import { createRule } from '@/lib/resources/rules/create';

import { ingress, range } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';

let server: TestServer;

beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server?.stop());

async function groupWithMember() {
  const { admin, runtime } = server;
  const network = await admin.createNetwork('10.0.0.0/24');
  const group = await admin.create('security_group');
  const port = await admin.create('port', { network_id: network.id, security_groups: [group.id] });
  const preview = (rule: object) =>
    runtime.preview({ ...admin.account, role: 'member' }, (write) =>
      createRule(write, ingress(group.id, rule)),
    );
  return { network, group, port, preview };
}

test('an interface feels no new rule while it, or its network, is shut', async () => {
  const { network, port, preview } = await groupWithMember();
  for (const [kind, { id }] of Object.entries({ network, port })) {
    for (const admin_state_up of [false, true]) {
      await server.admin.update(kind, id, { admin_state_up });
      const { impact } = await preview(range(80));
      expect(impact.cases).toMatchObject([{ interface_count: Number(admin_state_up) }]);
    }
  }
});

test("a remote group's members are read only where they can make a difference", async () => {
  const { group, port, preview } = await groupWithMember();
  await server.admin.addRule(group.id, { ...range(22), remote_group_id: group.id });
  const remote_ip_prefix = port.fixed_ips[0].ip_address;

  const apart = await preview({ ...range(80), remote_ip_prefix });
  expect([apart.impact.effective, apart.input.states.after.addresses.get(group.id)]).toEqual([
    true,
    [],
  ]);
  const covered = await preview({ ...range(22), remote_ip_prefix });
  expect(covered.impact.effective).toBe(false);
});

const inHours = (hours: number) => new Date(Date.now() + hours * 3_600_000).toISOString();

async function dryRun(method: string, path: string, body?: object) {
  const { impact } = await server.admin.ok(method, `/v2.0/${path}?dry_run=true`, body);
  return {
    lines: impact.cases.flatMap(({ effects, notes }) => [
      ...effects.map(({ text }) => text),
      ...notes,
    ]),
    warnings: impact.warnings.map(({ kind }) => kind),
  };
}

test('a temporary rule hides neither a lasting one, nor the loss of its own expiry', async () => {
  const { group, preview } = await groupWithMember();
  const rule = await server.admin.addRule(group.id, { ...range([20, 25]), expires_at: inHours(2) });
  const expire = (expires_at: string | null) =>
    dryRun('PUT', `security-group-rules/${rule.id}`, { security_group_rule: { expires_at } });

  expect((await preview({ ...range(22), expires_at: inHours(1) })).impact.effective).toBe(false);
  for (const expires_at of [inHours(3), null]) {
    expect((await preview({ ...range(22), expires_at })).impact).toMatchObject({
      effective: true,
      cases: [{ effects: [], notes: ['Keeps open for longer: TCP 22 from anywhere (IPv4)'] }],
      warnings: [{ kind: 'sensitive_port' }],
    });
    expect(await expire(expires_at)).toEqual({
      lines: ['Keeps open for longer: TCP 20-25 from anywhere (IPv4)'],
      warnings: ['sensitive_port'],
    });
  }
  expect(await expire(inHours(1))).toEqual({
    lines: ['Closes sooner: TCP 20-25 from anywhere (IPv4)'],
    warnings: [],
  });
  expect((await preview(range(80))).impact.cases).toMatchObject([{ notes: [] }]);
});

test('what opens at once is not told again for each rule that expires', async () => {
  const { network, group } = await groupWithMember();
  for (const rule of [
    { ...range([20, 90]), remote_group_id: group.id },
    { ...range(85), remote_group_id: group.id, expires_at: inHours(2) },
    { ...range(80), remote_ip_prefix: '192.0.2.0/24', expires_at: inHours(1) },
  ]) {
    await server.admin.addRule(group.id, rule);
  }
  const { impact } = await server.admin.ok('POST', '/v2.0/ports?dry_run=true', {
    port: { network_id: network.id, security_groups: [group.id] },
  });
  expect(impact.cases.map(({ notes }) => notes)).toEqual([[], []]);
});

test('a wider pin, or the loss of stateful replies, is an effective change', async () => {
  const { port } = await groupWithMember();
  const stateless = await server.admin.create('security_group', { stateful: false });
  const edit = async (fields: object) =>
    (await dryRun('PUT', `ports/${port.id}`, { port: fields })).lines;

  expect(await edit({ name: 'renamed' })).toEqual([]);
  expect(await edit({ allowed_address_pairs: [{ ip_address: '10.0.0.0/8' }] })).toEqual([
    expect.stringContaining('addresses that the interface may send from'),
  ]);
  expect(await edit({ security_groups: [stateless.id] })).toEqual([
    expect.stringContaining('Makes the filtering stateless'),
  ]);
});

test('combinations share one comparison, unless a rule of theirs bears on the write', async () => {
  const { network, group, preview } = await groupWithMember();
  for (const port of [81, 82, 80]) {
    const other = await server.admin.create('security_group');
    await server.admin.addRule(other.id, range(port));
    const security_groups = [group.id, other.id];
    await server.admin.create('port', { network_id: network.id, security_groups });
  }
  const { input, impact } = await preview(range(80));
  const sizes = comparisonsOf(input, input.cohorts).map(({ cohorts }) => cohorts.length);
  expect(sizes.sort()).toEqual([1, 3]);
  expect(impact.cases).toMatchObject([{ interface_count: 3 }]);
});

test('prefixes that amount to the internet only together need confirming too', async () => {
  const { group } = await groupWithMember();
  const open = async (...prefixes: string[]) => {
    const security_group_rules = prefixes.map((remote_ip_prefix) =>
      ingress(group.id, { ...range(22), remote_ip_prefix }),
    );
    return (await dryRun('POST', 'security-group-rules', { security_group_rules })).warnings;
  };
  expect(await open('198.51.0.0/16')).toEqual([]);
  expect(await open('198.51.0.0/16', '203.0.0.0/16')).toEqual(['sensitive_port']);
});

import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';

import { removeExpiredOperatorRules } from '@/lib/resources/operator-policies/write';
import { EXPIRY } from '@/lib/resources/rules/expiry';

import { type Client, ingress, type Json, outcome, pathOf, range } from '../support/client';
import { holdWrites } from '../support/hold-writes';
import {
  addPolicy,
  allow,
  deny,
  pass,
  POLICIES,
  policyBody,
  quarantinePath,
} from '../support/operator-policies';
import { startTestServer, type TestServer } from '../support/server';

const SSH = { protocol: 'tcp', ...range(22) };
const PUBLIC = '192.0.2.0/24';
const REFUSED = '409 GuardrailViolation';

let server: TestServer;
let admin: Client, member: Client;
let web: Json, port: Json, network: Json, own: object;

beforeAll(async () => {
  server = await startTestServer();
  admin = server.admin;
});
afterAll(() => server?.stop());

beforeEach(async () => {
  member = await admin.addAccount();
  own = { project_id: member.projectId };
  web = await member.create('security_group', { name: 'web' });
  network = await member.createNetwork('10.0.0.0/24');
  port = await member.create('port', { network_id: network.id, security_groups: [web.id] });
});
afterEach(() => server.runtime.db.guardrail.deleteMany());

const forbidSsh = (attributes: object = {}) =>
  admin.ok('POST', '/api/v1/guardrails', {
    ...{ name: 'no-ssh', ...own, remote: PUBLIC, mode: 'never', services: 'ssh' },
    ...{ action: 'refuse', ...attributes },
  });
const tryRule = async (rule: object) =>
  outcome(await member.tryCreate('security_group_rule', ingress(web.id, rule)));
const tryPolicy = (rules: object[], attributes: object = {}) =>
  admin.call('POST', POLICIES, policyBody(rules, { ...own, ...attributes }));
const tryDelete = async ({ id }: Json) => outcome(await admin.call('DELETE', `${POLICIES}/${id}`));
const violations = async (): Promise<Json[]> =>
  (await member.ok('GET', '/api/v1/findings?kind=guardrail')).findings;
const inHours = (hours: number) => new Date(Date.now() + hours * 3_600_000).toISOString();

test('a rule under a deny breaks nothing, and then no write may take the deny away', async () => {
  await forbidSsh();
  const policy = await addPolicy(admin, [deny(SSH)], own);
  expect(await tryRule(SSH)).toBe('201');
  expect(await violations()).toEqual([]);

  expect(await tryDelete(policy)).toBe(REFUSED);
  expect(outcome(await tryPolicy([pass(SSH)], { priority: 1 }))).toBe(REFUSED);
  const { name, priority } = policy;
  const temporary = { name, priority, ...own, rules: [deny({ ...SSH, expires_at: inHours(1) })] };
  expect(outcome(await admin.call('PUT', `${POLICIES}/${policy.id}`, temporary))).toBe(REFUSED);
});

test('an allow is refused or warned of by name, also on an interface in no group', async () => {
  await member.ok('PUT', `${pathOf('port')}/${port.id}`, { port: { security_groups: [] } });
  await forbidSsh();
  const refused = await tryPolicy([allow(SSH)], { name: 'support' });
  expect(outcome(refused)).toBe(REFUSED);
  expect(JSON.stringify(refused.body)).toContain('since operator policy support allows it');

  await server.runtime.db.guardrail.updateMany({ data: { action: 'warn' } });
  const body = policyBody([allow(SSH)], { ...own, name: 'support' });
  const { impact } = await admin.ok('POST', `${POLICIES}?dry_run=true`, body);
  expect(impact.warnings.map(({ kind }) => kind)).toContain('guardrail');
  await admin.ok('POST', POLICIES, body);
  await member.create('port', { network_id: network.id, security_groups: [web.id] });
  expect(await violations()).toMatchObject([
    { detail: expect.stringContaining('Operator policy support allows it') },
  ]);
});

test('no rule gets in for good behind a deny that expires', async () => {
  await forbidSsh({ security_group: 'web' });
  await addPolicy(admin, [deny({ ...SSH, expires_at: inHours(2) })], own);
  expect(await tryRule(SSH)).toBe(REFUSED);
  expect(await tryRule({ ...SSH, expires_at: inHours(3) })).toBe(REFUSED);

  const ssh = await member.create('security_group');
  await member.addRule(ssh.id, SSH);
  const other = await member.create('port', { network_id: network.id, security_groups: [ssh.id] });
  for (const { id } of [port, other]) {
    const joined = { port: { security_groups: [ssh.id, web.id] } };
    expect(outcome(await member.call('PUT', `${pathOf('port')}/${id}`, joined))).toBe(REFUSED);
  }
  expect(await tryRule({ ...SSH, expires_at: inHours(1) })).toBe('201');
});

test('a deny expires whatever it uncovers, and that becomes a finding', async () => {
  const rule = await member.addRule(web.id, SSH);
  const policy = await addPolicy(admin, [deny({ ...SSH, expires_at: inHours(1) })], own);
  await forbidSsh();
  expect(await violations()).toEqual([]);
  expect(await tryDelete(policy)).toBe(REFUSED);

  const where = { policy_id: policy.id };
  await server.runtime.db.operatorRule.updateMany({ where, data: { expires_at: new Date(0) } });
  await server.runtime.write(EXPIRY, removeExpiredOperatorRules);
  expect(JSON.stringify(await violations())).toContain(rule.id);
});

test('quarantining and lifting are never refused', async () => {
  await member.addRule(web.id, SSH);
  await forbidSsh({ remote: 'anywhere', services: 'any' });
  await admin.ok('PUT', quarantinePath(port.id), { reason: 'Scans', allow: '192.0.2.7' });
  await admin.ok('PUT', quarantinePath(port.id), { reason: 'Scans' });
  await admin.ok('DELETE', quarantinePath(port.id));
  expect((await member.show('port', port.id)).quarantine).toBeFalsy();
});

test("another project's group hides nothing from the check", async () => {
  const other = await admin.addAccount();
  const group = await other.create('security_group');
  const { id: network_id } = await other.createNetwork(PUBLIC);
  await other.create('port', { network_id, security_groups: [group.id] });
  const fromThem = { ...SSH, remote_group_id: group.id };
  const narrow = { ...SSH, remote_ip_prefix: PUBLIC };

  const passing = await addPolicy(admin, [pass(fromThem), deny(SSH)], own);
  await forbidSsh();
  expect(await tryRule(narrow)).toBe(REFUSED);

  const denying = await addPolicy(admin, [deny(fromThem)], { ...own, priority: 2 });
  await server.runtime.db.guardrail.deleteMany();
  await member.addRule(web.id, narrow);
  await forbidSsh();
  expect(await tryDelete(denying)).toBe(REFUSED);
  expect(await tryDelete(passing)).toBe(REFUSED);
});

test('an entry cannot leave a block list while a rule is being added behind it', async () => {
  const list = await admin.create('address_group', { addresses: [PUBLIC, '198.51.100.0/24'] });
  await addPolicy(admin, [deny({ remote_address_group_id: list.id })], own);
  await forbidSsh();

  const { waiting, release } = await holdWrites(server, member);
  const adding = tryRule(SSH);
  await expect.poll(waiting).toBe(1);
  let ended = 0;
  const path = `${pathOf('address_group')}/${list.id}/remove_addresses`;
  const removing = admin.call('PUT', path, { addresses: [PUBLIC] }).finally(() => ended++);
  await expect.poll(async () => ended + (await waiting())).toBe(2);
  await release();
  expect([await adding, outcome(await removing)]).toEqual(['201', REFUSED]);
});

import { EventEmitter, once } from 'node:events';

import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';

import type { Write } from '@/lib/model/context';
import { addAddresses } from '@/lib/resources/address-groups/write';
import { addPorts } from '@/lib/resources/port-groups/write';
import { createRule } from '@/lib/resources/rules/create';

import { addCluster } from '../balancers/fixture';
import { apply, sheet, tryApply } from '../import/support';
import { type Client, ingress, type Json, outcome, range } from '../support/client';
import { app } from '../support/kubernetes';
import { startTestServer, type TestServer } from '../support/server';

const PATH = '/api/v1/guardrails';
const REFUSED = '409 GuardrailViolation';

let server: TestServer;
let member: Client;
let network: Json;
let web: Json;
let port: Json;

async function guard(fields: object = {}): Promise<Json> {
  const body = {
    name: 'no-ssh',
    project_id: member.projectId,
    security_group: 'web',
    remote: 'internet',
    mode: 'never',
    services: 'ssh',
    action: 'refuse',
    ...fields,
  };
  return (await server.admin.ok('POST', PATH, body)).guardrail;
}

const addPort = (groups: Json[], more = {}) =>
  member.create('port', {
    network_id: network.id,
    name: 'web-1',
    security_groups: groups.map(({ id }) => id),
    ...more,
  });
const tryRule = (attributes: object, group = web) =>
  member.tryCreate('security_group_rule', ingress(group.id, attributes));
const findings = async () => (await member.ok('GET', '/api/v1/findings?kind=guardrail')).findings;

async function groupWithSsh(attributes = {}) {
  const group = await member.create('security_group', { name: 'admin' });
  await member.addRule(group.id, { ...range(22), ...attributes });
  return group;
}

function manifest(name: string, spec = 'never: [tcp/22], action: refuse') {
  return `apiVersion: portcullis/v1
kind: Guardrail
metadata: { name: ${name} }
spec: { project: ${member.account.projectName}, remote: internet, ${spec} }`;
}

const OPEN_WEB = `apiVersion: portcullis/v1
kind: SecurityGroup
metadata: { name: web }
spec: { ingress: [{ protocol: tcp, ports: 22, cidr: any }] }`;

beforeAll(async () => {
  server = await startTestServer();
  member = await server.admin.addAccount();
  network = await member.createNetwork('10.0.0.0/24');
});
afterAll(() => server?.stop());

beforeEach(async () => {
  await server.runtime.db.guardrail.deleteMany();
  for (const { id } of await member.list('port')) await member.delete('port', id);
  for (const { id, name } of await member.list('security_group')) {
    if (name !== 'default') await member.delete('security_group', id);
  }
  web = await member.create('security_group', { name: 'web' });
  port = await addPort([web]);
});

describe('a refusing guardrail stops', () => {
  test('a rule and its preview, with a packet', async () => {
    const { name } = await guard({ mode: 'only', services: ['tcp/80', 'tcp/443'] });
    const reply = await tryRule(range([80, 81]));
    expect(outcome(reply)).toBe(REFUSED);
    expect(reply.body.NeutronError.message).toContain(
      `${name} (Nothing but TCP 80, 443 from the internet to members of group web): TCP 81 from 203.0.113.10 would pass on interface web-1`,
    );
    const body = { security_group_rule: ingress(web.id, range(81)) };
    const dry = await member.call('POST', '/v2.0/security-group-rules?dry_run=true', body);
    expect(outcome(dry)).toBe(REFUSED);
    expect(outcome(await tryRule(range(80)))).toBe('201');
    expect(outcome(await tryRule({ ...range(81), remote_ip_prefix: '10.0.0.0/8' }))).toBe('201');
  });

  test("another project's port group or address group, and tells it nothing of ours", async () => {
    const owner = await server.admin.addAccount();
    const ports = await owner.create('port_group', { ports: [range(80)] });
    const list = await owner.create('address_group', { addresses: ['10.1.0.0/16'] });
    await owner.share('port_group', ports.id, member.projectId);
    await owner.share('address_group', list.id, member.projectId);
    await member.addRule(web.id, { port_group_id: ports.id, remote_ip_prefix: '192.0.2.0/24' });
    await member.addRule(web.id, { ...range(22), remote_address_group_id: list.id });
    const { name, id } = await guard();

    const reply = await owner.changePorts('add_ports', ports.id, 22);
    expect(reply.body.NeutronError.message).toBe(
      `This breaks guardrail ${name} in another project: TCP 22 from an address that is not shown would pass there.`,
    );
    const path = `/v2.0/address-groups/${list.id}/add_addresses`;
    expect(outcome(await owner.call('PUT', path, { addresses: ['192.0.2.1/32'] }))).toBe(REFUSED);
    expect((await owner.ok('GET', PATH)).guardrails).toEqual([]);
    expect((await member.ok('GET', PATH)).guardrails).toMatchObject([{ id }]);
  });

  test('joining the group, or renaming into it, while another group opens the port', async () => {
    await guard();
    const peers = await member.create('security_group', { name: 'peers' });
    await addPort([peers], { allowed_address_pairs: [{ ip_address: '192.0.2.9' }] });
    const admin = await groupWithSsh({ remote_group_id: peers.id });
    const plain = await member.create('security_group', { name: 'plain' });
    const other = await addPort([admin, plain]);
    const security_groups = [admin.id, plain.id, web.id];
    const joined = await member.tryUpdate('port', other.id, { security_groups });
    expect(joined.body.NeutronError.message).toContain('TCP 22 from 192.0.2.9');
    const renamed = await member.tryUpdate('security_group', plain.id, { name: 'web' });
    expect(outcome(renamed)).toBe(REFUSED);
  });

  test('a public address that joins a remote group', async () => {
    await guard();
    const peers = await member.create('security_group', { name: 'peers' });
    await member.addRule(web.id, { ...range(22), remote_group_id: peers.id });
    const peer = await addPort([peers]);
    const pairs = { allowed_address_pairs: [{ ip_address: '192.0.2.0/24' }] };
    expect(outcome(await member.tryUpdate('port', peer.id, pairs))).toBe(REFUSED);
  });

  test('switching port security off, and an interface coming up', async () => {
    await guard();
    const off = { security_groups: [], port_security_enabled: false };
    expect(outcome(await member.tryUpdate('port', port.id, off))).toBe(REFUSED);
    const shut = await addPort([web, await groupWithSsh()], { admin_state_up: false });
    const up = await member.tryUpdate('port', shut.id, { admin_state_up: true });
    expect(outcome(up)).toBe(REFUSED);
  });

  test('an import, an apply and an undo, in a group without members', async () => {
    await member.delete('port', port.id);
    await member.delete('security_group_rule', (await member.addRule(web.id, range(22))).id);
    const [removal] = (await member.ok('GET', '/api/v1/activity')).entries;
    await guard();
    expect(outcome(await member.call('POST', `/api/v1/activity/${removal.id}/undo`))).toBe(REFUSED);
    await member.delete('security_group', web.id);
    const rows = sheet('web,ingress,tcp,22,0.0.0.0/0');
    expect(outcome(await member.call('POST', '/api/v1/import', rows))).toBe(REFUSED);
    expect(outcome(await tryApply(member, OPEN_WEB))).toBe(REFUSED);
  });

  test('a load balancer', async () => {
    const cluster = await addCluster(server.admin);
    await guard({ project_id: cluster.member.projectId, security_group: null, services: 'tcp/80' });
    expect(outcome(await cluster.tryApply(app('web', 31223)))).toBe(REFUSED);
    await cluster.apply(app('web', 31223, { 'inbound-cidrs': '10.0.0.0/8' }));
  });

  test('a lasting rule under a temporary one', async () => {
    const expires_at = new Date(Date.now() + 3_600_000).toISOString();
    await member.addRule(web.id, { ...range([20, 30]), expires_at });
    await guard();
    expect(outcome(await tryRule(range(22)))).toBe(REFUSED);
  });

  test('the second of two concurrent writes that are each harmless', async () => {
    const ports = await member.create('port_group', { ports: [range(80)] });
    const owner = await server.admin.addAccount();
    const list = await owner.create('address_group', { addresses: ['10.1.0.0/16'] });
    await owner.share('address_group', list.id, member.projectId);
    await member.addRule(web.id, { port_group_id: ports.id, remote_address_group_id: list.id });
    await guard();

    // Both have written before either is checked.
    const events = new EventEmitter();
    const written = Promise.all([once(events, '0'), once(events, '1')]);
    const race = (index: number, { account }: Client, work: (write: Write) => Promise<unknown>) =>
      server.runtime.write({ ...account, role: 'member' }, async (write) => {
        await work(write);
        events.emit(String(index));
        await written;
      });
    const results = await Promise.allSettled([
      race(0, member, (write) => addPorts(write, ports, { ports: [range(22)] })),
      race(1, owner, (write) => addAddresses(write, list, { addresses: ['192.0.2.0/24'] })),
    ]);
    const refusals = results.filter((result) => result.status === 'rejected');
    expect(refusals).toMatchObject([{ reason: { code: 'GuardrailViolation' } }]);
  });
});

test('what is already open is a finding, and may stay or narrow', async () => {
  await member.addRule(web.id, range([22, 24]));
  const open = await addPort([], { name: 'bare', port_security_enabled: false });
  await guard({ security_group: null, services: 'tcp/22-23' });
  const [ofRule, ofPort] = (await findings()).sort((a: Json, b: Json) => +!a.fix - +!b.fix);
  expect(ofRule).toMatchObject({ subject: { id: web.id }, fix: { title: 'Close these ports' } });
  expect(ofPort).toMatchObject({ subject: { kind: 'interface', id: open.id }, fix: null });

  await member.addRule(web.id, range(443));
  await member.update('port', port.id, { name: 'renamed' });
  await guard({ name: 'web-no-ssh' });
  await member.update('port', open.id, { port_security_enabled: true, security_groups: [web.id] });
  await member.ok('POST', `/api/v1/findings/${ofRule.id}/fix`);
  expect(await findings()).toEqual([]);
});

test('a warning is shown by diff and apply, and must be confirmed in the panel', async () => {
  await guard({ action: 'warn', project_id: null });
  const told = expect.stringContaining('TCP 22 from 203.0.113.10 would pass');
  const actor = { ...member.account, role: 'member' } as const;
  const work = (write: Write) => createRule(write, ingress(web.id, range(22)));
  const { token } = (await server.runtime.preview(actor, work)).impact;
  await expect(
    server.runtime.write(actor, work, { review: { token, confirmed: false } }),
  ).rejects.toMatchObject({ code: 'ConfirmationRequired', message: told });

  const { impact } = (await tryApply(member, OPEN_WEB, {}, 'diff')).body;
  expect(impact.warnings).toContainEqual({ kind: 'guardrail', message: told });
  expect((await tryApply(member, OPEN_WEB)).body.warnings).toEqual([told]);
});

test('an import that was not previewed reports the warning', async () => {
  await guard({ action: 'warn' });
  const { report } = await member.ok('POST', '/api/v1/import', sheet('web,ingress,tcp,22,any'));
  expect(JSON.stringify(report)).toContain('TCP 22 from 203.0.113.10 would pass');
});

test('a reference that is not a name is refused, since it would bind nothing', async () => {
  for (const security_group of [web.id, `${member.account.projectName}/web`]) {
    await expect(guard({ security_group })).rejects.toThrow(/name alone.*web/);
  }
  await member.create('security_group', { name: 'a/b' });
  expect(await guard({ security_group: 'a/b' })).toMatchObject({ security_group: 'a/b' });
});

test('manifests create, change and prune guardrails, for an operator only', async () => {
  const { admin } = server;
  const set = { set: 'rails', prune: true };
  const byHand = await guard();
  expect((await tryApply(member, manifest('a'))).status).toBe(403);
  const both = `${manifest('a')}\n---\n${manifest('b')}`;
  expect(await apply(admin, both, set)).toEqual(['Guardrail a created', 'Guardrail b created']);
  expect(await apply(admin, manifest('a'))).toEqual(['Guardrail a unchanged']);

  const changed = manifest('a', 'never: [tcp/22], action: warn');
  expect((await tryApply(admin, changed, {}, 'diff')).body.changes).toMatchObject([
    { details: ['action: refuse → warn'] },
  ]);
  expect(await apply(admin, changed, set)).toEqual([
    'Guardrail a configured',
    'Guardrail b pruned',
  ]);
  expect((await admin.ok('GET', PATH)).guardrails).toMatchObject([{ name: 'a' }, byHand]);
  expect(JSON.stringify(await member.ok('GET', '/api/v1/activity'))).toContain(
    'Deleted guardrail b: Never TCP 22 from the internet to any interface',
  );

  const bare = await tryApply(admin, manifest('c', 'only: [80], action: warn'));
  expect(bare.body.NeutronError.message).toMatch(/spec\.only.*needs a protocol/);
});

import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';

import { impactOutput } from '@/lib/model/schemas/impact';
import { createRule } from '@/lib/resources/rules/create';

import { type Client, ingress, type Json, outcome, range } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';

let server: TestServer;
let member: Client;
let network: Json;
let web: Json;

async function preview(method: string, path: string, body?: object, client = member) {
  const reply = await client.call(method, `/v2.0/${path}?dry_run=true`, body);
  expect(outcome(reply)).toBe('200');
  return impactOutput.parse(reply.body.impact);
}

const previewRule = (attributes: object) =>
  preview('POST', 'security-group-rules', { security_group_rule: ingress(web.id, attributes) });
const told = ({ cases }) =>
  cases.map((each) => [each.interface_count, ...each.effects.map(({ text }) => text)]);
const addPort = (name: string, ip_address: string, ...security_groups: string[]) =>
  member.create('port', {
    network_id: network.id,
    name,
    fixed_ips: [{ ip_address }],
    security_groups,
  });

beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server?.stop());

beforeEach(async () => {
  member = await server.admin.addAccount();
  network = await member.createNetwork('10.0.0.0/24');
  web = await member.create('security_group', { name: 'web' });
  await addPort('web-1', '10.0.0.11', web.id);
  await addPort('web-2', '10.0.0.12', web.id);
});

test('says what a rule opens, and changes nothing', async () => {
  const { db } = server.runtime;
  const footprint = async () => [
    await db.rule.count(),
    await db.activity.count(),
    await db.installation.findMany(),
  ];
  const before = await footprint();
  const impact = await previewRule(range([80, 90]));
  expect(impact).toMatchObject({
    effective: true,
    warnings: [],
    cases: [{ interfaces: [{ name: 'web-1' }, { name: 'web-2' }] }],
  });
  expect(told(impact)).toEqual([[2, 'Opens TCP 80-90 from anywhere (IPv4)']]);
  expect(await footprint()).toEqual(before);
});

test('leaves out what other rules already admit, interface by interface', async () => {
  await member.addRule(web.id, { ...range(80), remote_ip_prefix: '10.0.0.0/8' });
  expect(await previewRule({ ...range(80), remote_group_id: web.id })).toMatchObject({
    effective: false,
    cases: [],
  });

  const open = await member.create('security_group');
  await member.addRule(open.id, range(81));
  await addPort('web-3', '10.0.0.13', web.id, open.id);
  expect(told(await previewRule(range([80, 81])))).toEqual([
    [
      2,
      'Opens TCP 80 from anywhere (IPv4), except 10.0.0.0/8',
      'Opens TCP 81 from anywhere (IPv4)',
    ],
    [1, 'Opens TCP 80 from anywhere (IPv4), except 10.0.0.0/8'],
  ]);
});

test('follows a membership to the groups that name it', async () => {
  const database = await member.create('security_group', { name: 'database' });
  await member.addRule(database.id, { ...range(5432), remote_group_id: web.id });
  await addPort('db-1', '10.0.0.31', database.id);
  const idle = await addPort('idle', '10.0.0.40');
  expect(
    told(await preview('PUT', `ports/${idle.id}`, { port: { security_groups: [web.id] } })),
  ).toEqual([
    [1, 'Opens all traffic to anywhere (IPv4 and IPv6)'],
    [1, 'Opens TCP 5432 from 10.0.0.40 in group web (IPv4)'],
  ]);
});

test('warns of a sensitive port opened to the internet, and of an emptied port group', async () => {
  expect((await previewRule(range(22))).warnings).toEqual([
    { kind: 'sensitive_port', message: 'This opens 22 (ssh) to the internet.' },
  ]);
  expect(
    (await previewRule({ ...range(22), remote_ip_prefix: '198.51.100.0/24' })).warnings,
  ).toEqual([]);

  const [port] = await member.list('port');
  const unfiltered = await preview('PUT', `ports/${port.id}`, {
    port: { security_groups: [], port_security_enabled: false },
  });
  expect(unfiltered.warnings).toMatchObject([{ kind: 'sensitive_port' }]);

  const ports = await member.create('port_group', { name: 'http', ports: [range(80)] });
  const empty = () =>
    preview('PUT', `port-groups/${ports.id}/remove_ports`, { ports: [range(80)] });
  expect((await empty()).warnings).toEqual([]);
  await member.addRule(web.id, { port_group_id: ports.id });
  expect(await empty()).toMatchObject({
    effective: true,
    warnings: [{ kind: 'empties_port_group' }],
  });
});

test('counts other projects, and names them only to an operator', async () => {
  const owner = await server.admin.addAccount();
  const ports = await owner.create('port_group', { ports: [range(80)] });
  await owner.share('port_group', ports.id, member.projectId);
  await member.addRule(web.id, { port_group_id: ports.id });
  const addSsh = (client: Client) =>
    preview('PUT', `port-groups/${ports.id}/add_ports`, { ports: [range(22)] }, client);

  const impact = await addSsh(owner);
  expect(impact).toMatchObject({
    effective: true,
    cases: [],
    elsewhere: { projects: 1, interfaces: 2 },
  });
  expect(impact.warnings[0].message).toBe('This opens 22 (ssh) to the internet in other projects.');
  expect(JSON.stringify(impact)).not.toMatch(
    new RegExp(`web|${member.projectId}|${member.account.projectName}`),
  );
  expect(await addSsh(server.admin)).toMatchObject({
    cases: [{ project: { name: member.account.projectName }, interface_count: 2 }],
    elsewhere: { projects: 0 },
  });
});

test("never lists the addresses of another project's members", async () => {
  const other = await server.admin.addAccount();
  await member.share('security_group', web.id, other.projectId);
  const theirs = await other.createNetwork('172.16.0.0/24');
  await other.create('port', { network_id: theirs.id, security_groups: [web.id] });
  await member.addRule(web.id, { ...range(80), remote_group_id: web.id });
  const impact = await previewRule(range(80));
  expect(told(impact)).toEqual([[2, 'Opens TCP 80 from part of anywhere (IPv4)']]);
  expect(JSON.stringify(impact)).not.toContain('172.16');
});

test('is refused as the write would be, and when the flag is unclear', async () => {
  const path = `/v2.0/security-groups/${web.id}`;
  expect(outcome(await member.call('DELETE', `${path}?dry_run=true`))).toBe(
    '409 SecurityGroupInUse',
  );
  const rule = `/v2.0/security-group-rules/${web.security_group_rules[0].id}`;
  for (const query of ['dry_run', 'dry_run=yes', 'dry-run=true', 'dry_run=true&dry_run=false']) {
    expect(outcome(await member.call('DELETE', `${rule}?${query}`))).toBe('400 HTTPBadRequest');
  }
  expect(outcome(await member.call('DELETE', `${rule}?dry_run=false`))).toBe('204');
});

test('a reviewed write needs the preview to be current, and its warnings confirmed', async () => {
  const { runtime } = server;
  const actor = { ...member.account, role: 'member' as const };
  const work = (write) => createRule(write, ingress(web.id, range(22)));
  const save = (token: string, confirmed: boolean) =>
    runtime.write(actor, work, { review: { token, confirmed } });

  const stale = (await runtime.preview(actor, work)).impact;
  await addPort('web-3', '10.0.0.13', web.id);
  await expect(save(stale.token, true)).rejects.toMatchObject({ code: 'ImpactChanged' });

  const { token } = (await runtime.preview(actor, work)).impact;
  await expect(save(token, false)).rejects.toMatchObject({ code: 'ConfirmationRequired' });
  expect(await member.list('security_group_rule', 'port_range_min=22')).toEqual([]);
  expect(await save(token, true)).toMatchObject({ port_range_min: 22 });
});

import { writeFile } from 'node:fs/promises';

import { afterAll, beforeAll, expect, test } from 'vitest';

import { addCluster, PATH } from '../balancers/fixture';
import { spawnCli, temporaryFolder } from '../support/cli';
import { type Client, type Json, outcome, PASSWORD } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';
import { apply, exportAs, groupNamed, sample, tryApply } from './support';

let server: TestServer;
let bystander: Client;
beforeAll(async () => {
  server = await startTestServer();
  bystander = await server.admin.addAccount();
});
afterAll(() => server.stop());

const manifest = (kind: string, name: string, spec: string) =>
  `apiVersion: portcullis/v1\nkind: ${kind}\n${name && `metadata: {name: ${name}}\n`}spec: {${spec}}\n---\n`;
const group = (name: string, ...rules: string[]) =>
  manifest('SecurityGroup', name, `ingress: [${rules.map((rule) => `{${rule}}`).join()}]`);

const PORTS = manifest('PortGroup', 'web', 'ports: [80, https]');
const OFFICE = manifest('AddressGroup', 'office', 'addresses: [192.0.2.7/24]');
const WEB = group('web', 'protocol: tcp, portGroup: web, addressGroup: office');
const DB = group(
  'db',
  'protocol: tcp, ports: 5432, securityGroup: web',
  'protocol: 112, cidr: 10.0.0.5/8',
);
const SHARE = manifest('Share', '', 'portGroup: web, project: admin');
const ALL = SHARE + DB + WEB + OFFICE + PORTS;

const refusalOf = async (client: Client, content: string, options = {}) =>
  (await tryApply(client, content, options)).body.NeutronError.message;

test('what did not change keeps its id, and a second apply changes nothing', async () => {
  const member = await server.admin.addAccount();
  expect((await apply(member, ALL)).filter((line) => line.endsWith('created'))).toHaveLength(5);
  const before = await groupNamed(member, 'db');
  expect(before.security_group_rules).toHaveLength(3);
  expect((await apply(member, ALL)).filter((line) => !line.endsWith('unchanged'))).toEqual([]);
  expect(await groupNamed(member, 'db')).toEqual(before);

  const expiresAt = '2999-01-01T00:00:00Z';
  const edited = ALL.replace('https', '8443')
    .replace('112', '50')
    .replace('5432', `5432, tags: [a], expiresAt: "${expiresAt}"`);
  expect((await apply(member, edited)).filter((line) => line.endsWith('configured'))).toEqual([
    'PortGroup web configured',
    'SecurityGroup db configured',
  ]);
  const tcpOf = ({ security_group_rules: rules }: Json) =>
    rules.filter(({ protocol }: Json) => protocol === 'tcp');
  const kept = tcpOf(before).map(({ id }: Json) => ({ id, tags: ['a'], expires_at: expiresAt }));
  expect(tcpOf(await groupNamed(member, 'db'))).toMatchObject(kept);
  expect(await exportAs(member, 'yaml')).toContain('expiresAt: "2999-01-01T00:00:00Z"');

  await apply(member, edited.replace('2999', '2001'));
  expect(tcpOf(await groupNamed(member, 'db'))).toEqual([]);
});

test.each([
  ['protocol: tcp, cidr: any', 'spec.ingress[0]: needs ports'],
  ['protocol: tcp, ports: [], cidr: any', 'needs ports'],
  ['protocol: tcp, ports: 22', 'needs one of cidr'],
  ['protocol: tcp, ports: 22, cidr: []', 'needs one of cidr'],
  ['protocol: tcp, ports: 22, cidr: null', 'spec.ingress[0].cidr: is empty'],
  ['protocol: tcp, ports: 22, cidr: 10.1.2.3/0', 'means every address'],
  ['protocol: tcp, port: 22, cidr: any', 'port: is not a known field'],
  ['protocol: any, ports: 22, cidr: any', 'Ports need a protocol'],
  ['protocol: tcp, ports: 80,443, cidr: any', 'is not a known field'],
  [
    'protocol: any, securityGroup: nobody',
    'a.yaml:9: spec.ingress[0].securityGroup: security group "nobody"',
  ],
  ['protocol: any, securityGroup: admin/default', 'neither in the manifests nor in the project'],
])('a rule of {%s} is refused, and nothing is applied', async (rule, cause) => {
  const before = await server.runtime.db.portGroup.count();
  expect(await refusalOf(bystander, PORTS + group('bad', rule))).toContain(cause);
  expect(await server.runtime.db.portGroup.count()).toBe(before);
});

test('repeated names are told apart, and a shared object is named with its project', async () => {
  const [owner, member] = [await server.admin.addAccount(), await server.admin.addAccount()];
  const [borrowed, target] = [`${owner.account.projectName}/web`, member.account.projectName];
  await apply(owner, PORTS + SHARE.replace('admin', target));
  await apply(member, group('twin', `protocol: tcp, portGroup: ${borrowed}, cidr: any`));
  const { id } = await member.create('security_group', { name: 'twin' });
  expect(await refusalOf(member, group('twin'))).toContain(
    'several security groups have this name',
  );
  const exported = await exportAs(member, 'yaml');
  expect(exported).toContain(`portGroup: ${borrowed}`);
  expect(exported).toContain(`id: ${id}`);
  expect(exported).not.toContain('kind: PortGroup');
  expect(await exportAs(owner, 'yaml')).toContain(`project: ${target}`);
});

test('prune removes only what the same set created, and nothing that is still named', async () => {
  const member = await server.admin.addAccount();
  const edge = { set: 'edge', prune: true };
  await member.create('security_group', { name: 'by-hand' });
  await apply(member, group('other'), { set: 'core' });
  await apply(member, ALL + group('by-hand'), { set: 'edge' });
  expect(await refusalOf(member, DB, { prune: true })).toContain('name of a set');
  expect(await refusalOf(member, '# nothing', edge)).toContain('no object');
  expect(await refusalOf(member, DB, edge)).toContain('would be pruned');

  await apply(member, group('other', 'protocol: any, securityGroup: db'), { set: 'core' });
  expect(outcome(await tryApply(member, OFFICE, edge))).toBe('409 SecurityGroupInUse');
  await apply(member, group('other'), { set: 'core' });
  expect((await apply(member, OFFICE, edge)).sort()).toEqual([
    'AddressGroup office unchanged',
    'PortGroup web pruned',
    'SecurityGroup db pruned',
    'SecurityGroup web pruned',
    'Share web with admin pruned',
  ]);
  const names = (await member.list('security_group')).map(({ name }) => name);
  expect(names.sort()).toEqual(['by-hand', 'default', 'other']);
});

test('diff tells when a set takes an object from another, which it could then prune', async () => {
  const member = await server.admin.addAccount();
  await apply(member, PORTS + SHARE, { set: 'core' });
  const { changes } = (await tryApply(member, PORTS + SHARE, { set: 'edge' }, 'diff')).body;
  const moved = { result: 'configured', details: ['~ moves from set "core"'] };
  expect(changes).toMatchObject([moved, moved]);
});

test("a cluster's objects are neither exported nor touched", async () => {
  const { member } = await addCluster(server.admin);
  const before = await exportAs(member, 'yaml');
  await member.ok('POST', `${PATH}/balancers`, {
    balancer: {
      name: 'shop',
      listeners: [{ port: 443, node_port: 30443 }],
      sources: ['192.0.2.0/24'],
    },
  });
  const groups = await member.list('security_group');
  const managed = groups.find((each) => each.managed_by);
  expect(await exportAs(member, 'yaml')).toBe(before);
  expect(await refusalOf(member, group(managed.name))).toContain('managed by a cluster');
  await apply(member, before);
  expect(await member.list('security_group')).toEqual(groups);
});

test('alias bombs and deep nesting are refused', async () => {
  const levels = Array.from(
    { length: 12 },
    (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at},`.repeat(8)}]`,
  );
  expect(await refusalOf(server.admin, ['a0: &a0 [x]', ...levels].join('\n'))).toContain(
    '100 aliases',
  );
  expect(await refusalOf(server.admin, '['.repeat(500_000))).toContain('64 levels');
});

test('the JSON Schemas describe every kind', async () => {
  const every = await server.anonymous.ok('GET', '/api/v1/schemas/manifest.json');
  expect(every.anyOf.map(({ properties }: Json) => properties.kind.const)).toEqual(
    expect.arrayContaining(['PortGroup', 'AddressGroup', 'SecurityGroup', 'Share']),
  );
  const { properties } = await server.anonymous.ok('GET', '/api/v1/schemas/SecurityGroup.json');
  expect(properties.spec.properties.ingress.items).toMatchObject({
    required: ['protocol'],
    additionalProperties: false,
  });
  expect((await server.anonymous.call('GET', '/api/v1/schemas/constructor.json')).status).toBe(404);
});

test('the commands import, export, diff and apply', async () => {
  const member = await server.admin.addAccount();
  const { dir, remove } = await temporaryFolder();
  const run = (...args: string[]) =>
    spawnCli(args, {
      OS_AUTH_URL: `${server.url}/v3`,
      OS_USERNAME: member.account.userName,
      OS_PROJECT_NAME: member.account.projectName,
      OS_PASSWORD: PASSWORD,
    }).exited;
  const says = (code: number, text: string) => ({ code, output: expect.stringContaining(text) });
  try {
    await writeFile(`${dir}/aws.txt`, sample('aws-groups.json'));
    expect(await run('import', `${dir}/aws.txt`)).toEqual(says(0, 'Rules: 7 to create'));
    expect(await run('import', `${dir}/aws.txt`, '--yes')).toEqual(says(0, 'Rules: 7 created'));
    const { output } = await run('export');
    await writeFile(`${dir}/policy.yaml`, output);
    expect(await run('diff', '-f', dir)).toEqual(says(0, 'Nothing differs'));
    await writeFile(`${dir}/policy.yaml`, output.replace('203.0.113.0/24', '198.51.100.0/24'));
    const [different, broken] = await Promise.all([
      run('diff', '-f', dir),
      run('diff', '-f', `${dir}/aws.txt`),
    ]);
    expect(different).toEqual(says(1, '+ Opens TCP 443 from 198.51.100.0/24'));
    expect(different.output).toContain('- Closes TCP 443 from 203.0.113.0/24');
    expect(broken).toEqual(says(2, 'kind: must be'));
    expect(await run('apply', '-f', dir, '--set', 'a', '--prune')).toEqual(
      says(0, 'securitygroup/web configured'),
    );
  } finally {
    await remove();
  }
});

import { readFileSync } from 'node:fs';

import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';

import { apply, tryApply } from '../import/support';
import { type Client, type Json, outcome, range } from '../support/client';
import {
  addPolicy,
  allow,
  deletePolicies,
  deny,
  pass,
  POLICIES,
} from '../support/operator-policies';
import { startTestServer, type TestServer } from '../support/server';

let server: TestServer;
let admin: Client, member: Client;

beforeAll(async () => {
  server = await startTestServer();
  admin = server.admin;
  member = await admin.addAccount();
});
afterEach(() => deletePolicies(admin));
afterAll(() => server?.stop());

const object = (kind: string, name: string, spec: object) =>
  JSON.stringify({ apiVersion: 'portcullis/v1', kind, metadata: { name }, spec });
const policy = (name: string, spec: object) =>
  object('OperatorPolicy', name, { priority: 10, project: '*', ...spec });
const file = (...documents: string[]) => documents.join('\n---\n');
const stored = async (): Promise<Json[]> => (await admin.ok('GET', POLICIES)).operator_policies;
const refusal = async (content: string, options = {}) =>
  (await tryApply(admin, content, options)).body.NeutronError?.message;
const SSH = { action: 'deny', protocol: 'tcp', ports: 22, cidr: 'any' };

test("the manual's example applies, in its order, and a second time changes nothing", async () => {
  const manual = readFileSync(new URL('../../docs/operator-policies.md', import.meta.url), 'utf8');
  const example = /```yaml\n(.*?)```/s.exec(manual)![1]!;
  expect((await apply(admin, example)).at(-1)).toBe('OperatorPolicy perimeter created');
  const [first] = await stored();
  expect(first.rules.map(({ action }: Json) => action).join()).toBe(
    'deny,deny,allow,pass,deny,deny',
  );
  expect((await apply(admin, example)).at(-1)).toBe('OperatorPolicy perimeter unchanged');
  expect(await stored()).toEqual([first]);
});

test('it names groups that come later in the file, and those of other projects', async () => {
  const theirs = await member.create('port_group', { name: 'theirs', ports: [range(80)] });
  const project = member.account.projectName;
  const egress = [
    { action: 'allow', protocol: 'tcp', portGroup: `${project}/theirs`, securityGroup: 'later' },
    { ...SSH, expiresAt: '2001-01-01T00:00:00Z' },
  ];
  const content = file(
    policy('early', { securityGroup: 'later', egress }),
    object('SecurityGroup', 'later', {}),
  );
  await apply(admin, content);
  expect((await stored())[0].rules).toMatchObject(
    ['IPv4', 'IPv6'].map((ethertype) => ({ ethertype, port_group_id: theirs.id })),
  );
  expect(await apply(admin, content)).toContain('OperatorPolicy early unchanged');
});

test('two policies swap priorities, and a diff tells each rule and changes nothing', async () => {
  const [web, any] = [
    { ...SSH, ports: 80, family: 'IPv4' },
    { ...SSH, cidr: '10.0.0.0/8' },
  ];
  await apply(admin, file(policy('a', { ingress: [web] }), policy('b', { priority: 20 })));
  const before = await stored();
  const swapped = file(policy('a', { priority: 20, ingress: [any] }), policy('b', {}));
  expect((await tryApply(admin, swapped, {}, 'diff')).body.changes[0].details).toEqual([
    '~ priority: 10 → 20',
    '- rule 1: Deny TCP 80 from anywhere over IPv4',
    '+ rule 1: Deny TCP 22 from 10.0.0.0/8',
  ]);
  expect(await stored()).toEqual(before);
  await apply(admin, swapped);
  expect((await stored()).map(({ name }) => name)).toEqual(['b', 'a']);
});

test.each<[object, string]>([
  [{ priority: 1 }, 'spec.priority: 1 is the priority of policy "good" too'],
  [{ priority: 2_000_000 }, 'spec.priority: runs from 0 to 1000000'],
  [{ project: 'nowhere' }, 'spec.project: there is no project "nowhere"'],
  [{ securityGroup: 'typo' }, 'spec.securityGroup: There is no security group "typo"'],
  [{ ingress: [SSH, { ...SSH, action: undefined }] }, 'spec.ingress[1].action: is required'],
  [{ egress: [{ ...SSH, ports: 70000 }] }, 'spec.egress[0].ports: '],
  [
    { ingress: [{ ...SSH, cidr: undefined, addressGroup: 'typo' }] },
    'spec.ingress[0].addressGroup: Address group "typo" could not be found',
  ],
])('%j is refused at its line, and nothing is applied', async (spec, message) => {
  const content = file(policy('good', { priority: 1 }), policy('bad', spec));
  expect(await refusal(content)).toContain(`a.yaml:3: ${message}`);
  expect(await stored()).toEqual([]);
});

test('a member can neither apply, diff, delete nor export one, and prunes none', async () => {
  await apply(admin, policy('kept', {}), { set: 'edge' });
  const replies = [
    await tryApply(member, policy('mine', {})),
    await tryApply(member, policy('mine', {}), {}, 'diff'),
    await member.call('DELETE', `${POLICIES}?name=kept`),
    await member.call('GET', '/api/v1/export/operator-policies'),
  ];
  expect(new Set(replies.map(outcome))).toEqual(new Set(['403 PolicyNotAuthorized']));
  await apply(member, object('SecurityGroup', 'own', {}), { set: 'edge', prune: true });
  expect(outcome(await admin.call('DELETE', `${POLICIES}?name=kept&name=typo`))).toMatch(/^404/);
  expect(await stored()).toHaveLength(1);
});

test('pruning takes a policy with its lists, and nothing from under one that stays', async () => {
  const options = { set: 'lists', prune: true };
  const [list, scope] = [
    object('AddressGroup', 'feed', { addresses: [] }),
    object('SecurityGroup', 'scope', {}),
  ];
  const user = policy('user', {
    ingress: [{ action: 'deny', protocol: 'any', addressGroup: 'feed' }],
  });
  const scoped = policy('scoped', { priority: 20, securityGroup: 'scope' });
  await apply(admin, file(list, scope, user, scoped), options);
  expect(await refusal(file(user, scoped), options)).toContain(
    '"feed" is no longer in the manifests',
  );

  const [{ id }] = await admin.list('address_group', 'name=feed');
  const byHand = await addPolicy(admin, [deny({ remote_address_group_id: id })]);
  expect(await refusal(scoped, options)).toContain(`in use by operator policy ${byHand.name}`);
  await admin.ok('DELETE', `${POLICIES}/${byHand.id}`);

  const { applied, warnings } = (await tryApply(admin, scoped, options)).body;
  const pruned = applied.filter(({ result }: Json) => result === 'pruned');
  expect(pruned.map(({ name }: Json) => name)).toEqual(['user', 'scope', 'feed']);
  expect(warnings).toEqual([expect.stringContaining('Operator policy scoped binds nothing')]);
});

test('an export applies back unchanged from any project, and makes the same policies anew', async () => {
  const [twin] = [
    await member.create('address_group', { name: 'twin' }),
    await member.create('address_group', { name: 'twin' }),
  ];
  const group = await member.create('security_group', { name: 'web' });
  const v6 = { ethertype: 'IPv6' };
  await addPolicy(
    admin,
    [
      deny({ protocol: '6', ...range(22), remote_ip_prefix: '0.0.0.0/0' }),
      deny({ protocol: 'tcp', ...range(22), ...v6 }),
      pass({ direction: 'egress', remote_address_group_id: twin.id, description: 'a: "b"' }),
      allow({ protocol: 'icmp', port_range_min: 0, ...v6, expires_at: '2099-01-01T00:00:00Z' }),
      allow({ remote_group_id: group.id, ...v6 }),
      allow({ remote_group_id: group.id }),
      deny({ ...v6, remote_group_id: group.id }),
      deny({ remote_ip_prefix: '10.1.2.3/8' }),
    ],
    { project_id: member.projectId, security_group: 'web', description: 'Made by hand' },
  );
  const exported = async () => {
    const headers = { 'x-auth-token': admin.token! };
    return (await fetch(`${admin.url}/api/v1/export/operator-policies`, { headers })).text();
  };
  const [text, before] = [await exported(), await stored()];
  expect(text).toContain(`securityGroup: ${member.account.projectName}/web`);
  await apply(await admin.addAccount('admin'), text);
  expect(await stored()).toEqual(before);
  await deletePolicies(admin);
  await apply(admin, text);
  expect(await exported()).toBe(text);
});

test('the schema for editors is published', async () => {
  const schema = await server.anonymous.ok('GET', '/api/v1/schemas/OperatorPolicy.json');
  expect(schema.properties.spec.properties.ingress.items.required).toEqual(['action', 'protocol']);
});

import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';

import { type Client, type Json, outcome } from '../support/client';
import { deletePolicies, POLICIES } from '../support/operator-policies';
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

const sheet = (...rows: string[]) => ['action,direction,protocol,ports,remote', ...rows].join('\n');
const SHEET = sheet('permit,in,tcp,22,192.0.2.0/24', 'drop,in,tcp,22,any');
const send = (content: string, options: object = {}, client = admin) => {
  const query = new URLSearchParams({ name: 'old', priority: '0', project: '*', ...options });
  return client.call('POST', `/api/v1/import/policy?${query}`, content);
};
const stored = async (): Promise<Json[]> => (await admin.ok('GET', POLICIES)).operator_policies;
const actions = async () => (await stored())[0].rules.map(({ action }: Json) => action);

test('a member is told that an operator can import it', async () => {
  const { body } = await member.call('POST', '/api/v1/import', SHEET);
  expect(body.NeutronError.message).toMatch(/^Row 3.* an operator can import the sheet/);
  expect(outcome(await send(SHEET, {}, member))).toBe('403 PolicyNotAuthorized');
});

test('it is previewed with a warning, imported in order, and replaced only on request', async () => {
  const preview = (await send(SHEET, { dry_run: true })).body;
  expect(preview).toMatchObject({
    id: null,
    result: 'created',
    report: [{ message: expect.stringContaining('allow is final') }],
  });
  expect(preview.rules[0]).toEqual({
    place: 'Row 2',
    action: 'allow',
    text: 'Allow TCP 22 from 192.0.2.0/24',
  });
  expect(await stored()).toEqual([]);

  expect(outcome(await send(SHEET, { token: 'of another' }))).toBe('409 ImpactChanged');
  await send(SHEET, { token: preview.impact.token });
  expect(await actions()).toEqual(['allow', 'deny', 'deny']);
  expect((await send(SHEET)).body.result).toBe('unchanged');

  expect(outcome(await send(SHEET, { allow_as_pass: true }))).toBe('409 Conflict');
  expect(await actions()).toEqual(['allow', 'deny', 'deny']);
  expect((await send(SHEET, { allow_as_pass: true, replace: true })).body.report).toEqual([]);
  expect(await actions()).toEqual(['pass', 'deny', 'deny']);
});

test.each([
  'deny,in,tcp,10-Jan,any',
  'deny,in,tcp,22,nobody',
  'pass,in,tcp,22,self',
  'log,in,tcp,22,any',
])('the row %s refuses the whole file', async (row) => {
  const content = sheet(row, 'allow,in,tcp,all,any');
  const preview = (await send(content, { dry_run: true })).body;
  expect(preview.result).toBe('refused');
  expect(preview.report).toContainEqual(
    expect.objectContaining({ place: 'Row 2', level: 'skipped' }),
  );
  expect((await send(content)).body.NeutronError.message).toContain('needs all its rows. Row 2');
  expect(await stored()).toEqual([]);
});

test("names are found in the policy's project, unless the operator's has them too", async () => {
  const [web, db] = [
    await member.create('security_group', { name: 'web' }),
    await member.create('security_group', { name: 'db' }),
  ];
  const scope = { project: member.account.projectName, group: 'db' };
  await send(sheet('allow,in,icmp,,web', 'deny,in,icmp,,self'), scope);
  expect(await stored()).toMatchObject([
    {
      project_id: member.projectId,
      security_group: 'db',
      rules: [{ remote_group_id: web.id }, { remote_group_id: db.id }],
    },
  ]);
  const { body } = await send(sheet('deny,in,icmp,,default'), scope);
  expect(body.NeutronError.message).toContain('several have that name');
});

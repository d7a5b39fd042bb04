import { randomUUID } from 'node:crypto';

import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';

import { apply, tryApply } from '../import/support';
import { type Client, ingress, type Json, outcome, range } from '../support/client';
import { DATABASES, startTestServer, type TestServer } from '../support/server';

const PATH = '/api/v1/guardrails';
const REFUSED = '409 GuardrailViolation';

describe.each(DATABASES)('on the %s database', (database) => {
  let server: TestServer;
  let member: Client;
  let web: Json;

  beforeAll(async () => void (server = await startTestServer({ database })));
  afterAll(() => server?.stop());
  beforeEach(async () => {
    await server.runtime.db.guardrail.deleteMany();
    member = await server.admin.addAccount();
    web = await member.create('security_group', { name: 'web' });
  });

  const body = (fields = {}) => ({
    ...{ name: 'no-ssh', project_id: member.projectId, security_group: 'web' },
    ...{ remote: 'internet', mode: 'never', services: 'ssh', action: 'refuse', ...fields },
  });
  const guard = async (fields = {}) =>
    (await server.admin.ok('POST', PATH, body(fields))).guardrail;
  const openSsh = async (group: Json, by = member) =>
    outcome(await by.tryCreate('security_group_rule', ingress(group.id, range(22))));
  const rename = (group: Json, name: string, by = member) =>
    by.update('security_group', group.id, { name });
  const boundNames = async (by: Client) =>
    (await by.ok('GET', PATH)).guardrails[0].bound_groups.map(({ name }: Json) => name);
  const manifest = (group: string, project = member.account.projectName) => `
apiVersion: portcullis/v1
kind: Guardrail
metadata: { name: no-ssh }
spec:
  { project: '${project}', securityGroup: ${group}, remote: internet, never: ssh, action: refuse }`;

  async function addPort(group: Json) {
    const network = await member.createNetwork('10.0.0.0/24');
    return member.create('port', { network_id: network.id, security_groups: [group.id] });
  }

  test("a misspelt group, or another project's, is refused", async () => {
    await server.admin.create('security_group', { name: 'theirs' });
    for (const security_group of ['wbe', 'Web', 'web ', 'theirs']) {
      const reply = await server.admin.call('POST', PATH, body({ security_group }));
      expect(outcome(reply)).toBe('400 InvalidInput');
      expect(reply.body.NeutronError.message).toMatch(/bind nothing.*one of: default, web\./);
    }
    await expect(guard({ project_id: null, security_group: 'wbe' })).rejects.toThrow('any project');
    const { id } = await guard();
    for (const change of [{ security_group: 'wbe' }, { project_id: server.admin.projectId }]) {
      expect((await server.admin.call('PUT', `${PATH}/${id}`, body(change))).status).toBe(400);
    }
    const refusal = async (text: string) =>
      (await tryApply(server.admin, text)).body.NeutronError.message;
    expect(await refusal(manifest('wbe'))).toMatch(/a\.yaml.*spec\.securityGroup.*"wbe"/);
    expect(await refusal(manifest('web', 'shpo'))).toMatch(/spec\.project.*"shpo"/);
  });

  test('one file makes a group and its guardrail, in either order', async () => {
    const name = `made-${randomUUID()}`;
    const group = `{ apiVersion: portcullis/v1, kind: SecurityGroup, metadata: { name: ${name} }, spec: {} }`;
    const applied = await apply(server.admin, `${manifest(name, 'admin')}\n---\n${group}`);
    expect(applied).toEqual([`SecurityGroup ${name} created`, 'Guardrail no-ssh created']);
  });

  test('a renamed group stays bound, also in a renamed project and after an apply', async () => {
    await member.addRule(web.id, range([20, 21]));
    await addPort(web);
    await apply(server.admin, manifest('web').replace('ssh, action', 'tcp/21-22, action'));
    await rename(web, 'other');
    expect(await openSsh(web)).toBe(REFUSED);
    const { findings } = await member.ok('GET', '/api/v1/findings?kind=guardrail');
    expect(findings).toMatchObject([{ subject: { id: web.id } }]);

    const project = { name: `renamed-${randomUUID()}` };
    await server.admin.ok('PATCH', `/v3/projects/${member.projectId}`, { project });
    const again = await tryApply(server.admin, manifest('web', project.name));
    expect(again.body).toMatchObject({ applied: [{ result: 'configured' }], warnings: [] });
    await rename(web, '');
    expect(await openSsh(web)).toBe(REFUSED);
  });

  test('a rename and an opening in one apply are refused', async () => {
    await guard();
    const both = `apiVersion: portcullis/v1
kind: SecurityGroup
metadata: { name: other, id: ${web.id} }
spec: { ingress: [{ protocol: tcp, ports: 22, cidr: any }] }`;
    expect(outcome(await tryApply(member, both))).toBe(REFUSED);
  });

  test('a second group of the name, and one made again, are bound and stay so', async () => {
    await apply(server.admin, manifest('web'));
    await member.delete('security_group', web.id);
    expect(await boundNames(member)).toEqual([]);
    expect((await tryApply(server.admin, manifest('web'))).body.warnings).toEqual([
      'Guardrail no-ssh binds nothing: there is no security group "web".',
    ]);
    for (const name of ['first', 'second']) {
      const group = await member.create('security_group', { name: 'web' });
      expect(await openSsh(group)).toBe(REFUSED);
      await rename(group, name);
      expect(await openSsh(group)).toBe(REFUSED);
    }
    expect(await boundNames(member)).toEqual(['first', 'second']);
    expect(await openSsh(await member.create('security_group', { name: 'first' }))).toBe('201');
  });

  test("a guardrail for every project follows a later project's group, and shows it to no other", async () => {
    await guard({ project_id: null });
    const later = await server.admin.addAccount();
    const group = await later.create('security_group', { name: 'web' });
    await rename(group, 'private', later);
    expect(await openSsh(group, later)).toBe(REFUSED);
    expect(await boundNames(later)).toEqual(['private']);
    expect(await boundNames(member)).toEqual(['web']);
  });

  test("a shared group stays bound after its owner's rename", async () => {
    await guard();
    const owner = await server.admin.addAccount();
    const lent = await owner.create('security_group', { name: 'web' });
    await owner.share('security_group', lent.id, member.projectId);
    await addPort(lent);
    await rename(lent, 'other', owner);
    expect(await openSsh(lent, owner)).toBe(REFUSED);
  });

  test('the change that takes an interface out of the group cannot open the port', async () => {
    const port = await addPort(web);
    await guard();
    const [open, shut] = [
      await member.create('security_group'),
      await member.create('security_group'),
    ];
    await member.addRule(open.id, range(22));
    const move = ({ id }: Json) => member.tryUpdate('port', port.id, { security_groups: [id] });
    expect(outcome(await move(open))).toBe(REFUSED);
    expect(outcome(await move(shut))).toBe('200');
  });

  test('an operator lets a renamed group go by naming another', async () => {
    const { id } = await guard();
    await rename(web, 'other');
    await server.admin.ok('PUT', `${PATH}/${id}`, body({ security_group: 'default' }));
    expect(await openSsh(web)).toBe('201');
  });

  test('a guardrail that goes with its project is in the activity log', async () => {
    const name = randomUUID();
    await guard({ name });
    await server.admin.ok('DELETE', `/v3/projects/${member.projectId}`);
    const log = await server.admin.ok('GET', '/api/v1/activity?kind=guardrail');
    expect(JSON.stringify(log)).toContain(`Deleted guardrail ${name}`);
  });
});

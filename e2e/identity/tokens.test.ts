import { expect, test } from 'vitest';

import { PASSWORD } from '../support/client';
import { serverForFile } from './keystone';

const { api, admin, url } = await serverForFile({ database: 'embedded' });
const subject = (token: string) => ({ 'x-subject-token': token });

test('discovery and the catalog point at this server', async () => {
  const { version } = (await api.call('', 'GET /v3/')).body;
  expect(version.links).toEqual([{ rel: 'self', href: `${url}/v3/` }]);

  const { token } = (await api.call(admin, 'GET /v3/auth/tokens', undefined, subject(admin))).body;
  expect(token).toMatchObject({
    user: { name: 'admin', domain: { id: 'default', name: 'Default' } },
    project: { name: 'admin' },
    roles: [{ name: 'admin' }, { name: 'member' }, { name: 'reader' }],
    expires_at: expect.stringMatching(/\.\d{6}Z$/),
  });
  expect(token.catalog).toContainEqual(
    expect.objectContaining({
      type: 'network',
      endpoints: expect.arrayContaining([expect.objectContaining({ interface: 'public', url })]),
    }),
  );
});

test('a refusal does not tell whether the user or the project exists', async () => {
  const { name } = await api.newPerson(admin, 'member');
  const wrongPassword = await api.signIn(name, 'wrong', name);
  expect(wrongPassword).toMatchObject({ status: 401, body: { error: { code: 401 } } });
  expect(await api.signIn('nobody', 'wrong', name)).toEqual(wrongPassword);

  const foreignProject = await api.signIn(name, PASSWORD, 'admin');
  expect(foreignProject.status).toBe(401);
  expect(await api.signIn(name, PASSWORD, 'no-such-project')).toEqual(foreignProject);
});

test('an unscoped token only chooses a project, and takes its exchanges with it', async () => {
  const { name, projectId } = await api.newPerson(admin, 'member');
  const unscoped = await api.signIn(name, PASSWORD);
  expect(await api.access(unscoped.token)).toBe('none');
  const { projects } = (await api.call(unscoped.token, 'GET /v3/auth/projects')).body;
  expect(projects).toMatchObject([{ id: projectId }]);

  const scoped = await api.issue('token', { id: unscoped.token }, { project: { id: projectId } });
  expect(await api.access(scoped.token)).toBe('write');
  expect(scoped.body.token.expires_at).toBe(unscoped.body.token.expires_at);

  const revoked = subject(unscoped.token);
  expect(await api.status(scoped.token, 'DELETE /v3/auth/tokens', undefined, revoked)).toBe(204);
  expect(await api.status(admin, 'HEAD /v3/auth/tokens', undefined, revoked)).toBe(404);
  expect(await api.access(scoped.token)).toBe('none');
});

test("an operator enters any project; a member cannot touch another's token", async () => {
  const member = await api.newPerson(admin, 'member');
  const visit = await api.issue('token', { id: admin }, { project: { id: member.projectId } });
  expect(visit.body.token.roles[0].name).toBe('admin');
  expect(await api.status(member.token, 'DELETE /v3/auth/tokens', undefined, subject(admin))).toBe(
    403,
  );
});

test('a change of role applies to the next request', async () => {
  const { token, roles } = await api.newPerson(admin, 'member');
  expect(await api.access(token)).toBe('write');
  await api.call(admin, `PUT ${roles}/reader`);
  await api.call(admin, `DELETE ${roles}/member`);
  expect(await api.access(token)).toBe('read');
  await api.call(admin, `DELETE ${roles}/reader`);
  expect(await api.access(token)).toBe('none');
});

test.each(['user', 'project'])('disabling the %s ends its tokens for good', async (kind) => {
  const { id, name, projectId, token } = await api.newPerson(admin, 'member');
  const patch = `PATCH /v3/${kind}s/${kind === 'user' ? id : projectId}`;
  await api.call(admin, patch, { [kind]: { enabled: false } });
  expect(await api.access(token)).toBe('none');
  expect((await api.signIn(name, PASSWORD, name)).status).toBe(401);

  await api.call(admin, patch, { [kind]: { enabled: true } });
  expect(await api.access(token)).toBe('none');
  expect((await api.signIn(name, PASSWORD, name)).status).toBe(201);
});

test('changing your password needs the old one, and ends your tokens', async () => {
  const { id, name, token } = await api.newPerson(admin, 'reader');
  const change = (original_password: string, password: string) =>
    api.status(token, `POST /v3/users/${id}/password`, { user: { original_password, password } });
  expect(await change('wrong', 'another password')).toBe(401);
  expect(await change(PASSWORD, 'short')).toBe(400);
  expect(await change(PASSWORD, 'another password')).toBe(204);

  expect(await api.access(token)).toBe('none');
  expect((await api.signIn(name, PASSWORD, name)).status).toBe(401);
  expect((await api.signIn(name, 'another password', name)).status).toBe(201);
});

test.each([
  [{}, 'auth'],
  [{ auth: { identity: { methods: ['totp'] } } }, 'identity.methods'],
  [{ auth: { identity: { methods: ['password'] } } }, 'identity.password'],
  [{ auth: { identity: { methods: ['token'], token: { id: 'a\0' } } } }, 'identity.token.id'],
])('%j is refused, naming %s', async (request, field) => {
  const { status, body } = await api.call('', 'POST /v3/auth/tokens', request);
  expect(status).toBe(400);
  expect(body.error.message).toContain(field);
});

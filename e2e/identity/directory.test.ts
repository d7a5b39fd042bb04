import { randomUUID } from 'node:crypto';

import { expect, test } from 'vitest';

import { serverForFile } from './keystone';

const { api, admin } = await serverForFile();

test('a project comes with a default group, and goes with its objects and roles', async () => {
  const { id, token, projectId } = await api.newPerson(admin, 'member');
  const groups = `GET /v2.0/security-groups?project_id=${projectId}`;
  expect((await api.call(admin, groups)).body.security_groups).toMatchObject([{ name: 'default' }]);
  expect(await api.access(token)).toBe('write');

  expect(await api.status(admin, `DELETE /v3/projects/${projectId}`)).toBe(204);
  expect((await api.call(admin, groups)).body.security_groups).toEqual([]);
  expect((await api.call(admin, `GET /v3/users/${id}/projects`)).body.projects).toEqual([]);
  expect(await api.access(token)).toBe('none');
});

test('a project with interfaces stays, roles and all', async () => {
  const { token, projectId } = await api.newPerson(admin, 'member');
  const { network } = (await api.call(token, 'POST /v2.0/networks', { network: {} })).body;
  await api.call(token, 'POST /v2.0/ports', { port: { network_id: network.id } });
  expect(await api.status(admin, `DELETE /v3/projects/${projectId}`)).toBe(409);
  expect(await api.access(token)).toBe('write');
});

test('assignments can be checked, listed and filtered', async () => {
  const { id, name, roles, projectId } = await api.newPerson(admin, 'reader');
  expect(await api.status(admin, `HEAD ${roles}/reader`)).toBe(204);
  expect(await api.status(admin, `HEAD ${roles}/member`)).toBe(404);
  expect(await api.status(admin, `PUT ${roles}/owner`)).toBe(404);
  expect(await api.status(admin, `DELETE ${roles}/member`)).toBe(404);

  const list = async (query: string) =>
    (await api.call(admin, `GET /v3/role_assignments?${query}`)).body.role_assignments;
  expect(await list(`scope.project.id=${projectId}`)).toMatchObject([
    { role: { name: 'reader' }, user: { id, name }, scope: { project: { name } } },
  ]);
  expect(await list(`user.id=${id}&role.id=admin`)).toEqual([]);
});

test('a member gets one answer for what is foreign and what is absent', async () => {
  const { token, name, id, projectId, roles } = await api.newPerson(admin, 'member');
  const other = await api.newPerson(admin, 'member');
  const absent = { id: randomUUID(), projectId: randomUUID(), name: 'absent' };
  const questions = (about: typeof absent | typeof other) => [
    `GET /v3/projects/${about.projectId}`,
    `GET /v3/projects?name=${about.name}`,
    `GET /v3/users/${about.id}`,
    `GET /v3/users?name=${about.name}`,
    `GET /v3/users/${about.id}/projects`,
    `GET /v3/users/${about.id}/application_credentials`,
    `GET /v3/role_assignments?scope.project.id=${about.projectId}`,
    `DELETE /v3/users/${about.id}`,
  ];
  const ask = (lines: string[]) => Promise.all(lines.map((line) => api.call(token, line)));
  const answers = await ask(questions(other));
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([403]));
  expect(await ask(questions(absent))).toEqual(answers);

  expect(await api.status(token, `PUT ${roles}/admin`)).toBe(403);
  expect(await api.status(token, `PATCH /v3/users/${id}`, { user: { password: 'mine' } })).toBe(
    403,
  );
  const own = await api.call(token, `GET /v3/projects?name=${name}`);
  expect(own.body.projects).toMatchObject([{ id: projectId }]);
});

test('the last operator cannot be removed in any way', async () => {
  const [held] = (await api.call(admin, 'GET /v3/role_assignments?role.id=admin')).body
    .role_assignments;
  const user = `/v3/users/${held.user.id}`;
  const project = `/v3/projects/${held.scope.project.id}`;
  const attempts: [string, object?][] = [
    [`DELETE ${user}`],
    [`PATCH ${user}`, { user: { enabled: false } }],
    [`DELETE ${project}`],
    [`PATCH ${project}`, { project: { enabled: false } }],
    [`DELETE ${project}/users/${held.user.id}/roles/admin`],
  ];
  for (const [line, body] of attempts) expect(await api.status(admin, line, body), line).toBe(409);
  expect(await api.status(admin, 'GET /v3/users')).toBe(200);
});

test.each([
  ['user', { name: 'admin' }, 409, 'already exists'],
  ['user', { name: ' ' }, 400, 'name: must not be empty'],
  ['user', { name: 'x', password_hash: 'x' }, 400, 'password_hash'],
  ['user', { name: 'x', default_project_id: 'absent' }, 404, 'absent'],
  ['project', { name: 'admin' }, 409, 'already exists'],
  ['project', { name: 'a/b' }, 400, 'slash'],
  ['project', { name: 'x', domain_id: 'other' }, 400, 'domain_id'],
])('a %s %j gets %i', async (kind, fields, status, message) => {
  expect(await api.call(admin, `POST /v3/${kind}s`, { [kind]: fields })).toMatchObject({
    status,
    body: { error: { message: expect.stringContaining(message) } },
  });
});

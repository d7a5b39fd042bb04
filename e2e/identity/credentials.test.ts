import { expect, test } from 'vitest';

import type { Role } from '@/lib/auth/permissions';

import { PASSWORD } from '../support/client';
import { serverForFile } from './keystone';

const { api, admin } = await serverForFile();

async function withCredential(role: Role, fields: object = {}) {
  const owner = await api.newPerson(admin, role);
  const path = `/v3/users/${owner.id}/application_credentials`;
  const application_credential = { name: 'robot', ...fields };
  const created = await api.call(owner.token, `POST ${path}`, { application_credential });
  const { id, secret } = created.body.application_credential;
  const { token, body } = await api.issue('application_credential', { id, secret });
  return { owner, path, id, secret, token, expiresAt: body.token.expires_at };
}

test('a credential works until it is deleted, and shows its secret once', async () => {
  const { owner, path, id, secret, token } = await withCredential('member');
  expect(await api.access(token)).toBe('write');
  for (const line of [`GET ${path}`, `GET ${path}/${id}`]) {
    const shown = JSON.stringify((await api.call(owner.token, line)).body);
    expect(shown).toContain('robot');
    expect(shown).not.toContain('secret');
  }
  const byName = { name: 'robot', user: { id: owner.id }, secret };
  expect((await api.issue('application_credential', byName)).status).toBe(201);
  expect((await api.issue('application_credential', { id, secret: 'wrong' })).status).toBe(401);

  expect(await api.status(owner.token, `DELETE ${path}/${id}`)).toBe(204);
  expect(await api.access(token)).toBe('none');
  expect((await api.issue('application_credential', { id, secret })).status).toBe(401);
});

test('it never exceeds its own role or the current role of its owner', async () => {
  const { owner, path, token } = await withCredential('member');
  const application_credential = { name: 'greedy', roles: [{ name: 'admin' }] };
  expect(await api.status(owner.token, `POST ${path}`, { application_credential })).toBe(403);

  await api.call(admin, `PUT ${owner.roles}/admin`);
  expect(await api.status(token, 'GET /v3/users')).toBe(403);
  await api.call(admin, `PUT ${owner.roles}/reader`);
  for (const role of ['admin', 'member']) await api.call(admin, `DELETE ${owner.roles}/${role}`);
  expect(await api.access(token)).toBe('read');
  await api.call(admin, `PATCH /v3/users/${owner.id}`, { user: { enabled: false } });
  expect(await api.access(token)).toBe('none');
});

test("an operator's reader credential is held to reading its one project", async () => {
  const { owner, path, id, secret, token } = await withCredential('admin', {
    roles: [{ name: 'reader' }],
  });
  expect(await api.access(token)).toBe('read');
  const { projects } = (await api.call(token, 'GET /v3/auth/projects')).body;
  expect(projects).toMatchObject([{ id: owner.projectId }]);

  const scope = { project: { name: 'admin' } };
  expect((await api.issue('token', { id: token }, scope)).status).toBe(403);
  expect((await api.issue('application_credential', { id, secret }, scope)).status).toBe(401);
  expect(await api.status(token, `POST ${path}`, { application_credential: { name: 'x' } })).toBe(
    403,
  );
  expect(await api.status(token, `DELETE ${path}/${id}`)).toBe(403);
  const user = { original_password: PASSWORD, password: 'another password' };
  expect(await api.status(token, `POST /v3/users/${owner.id}/password`, { user })).toBe(403);
});

test('a token ends no later than its credential', async () => {
  const end = new Date(Date.now() + 10 * 60_000);
  // Without a zone, as the openstack command sends it.
  const { expiresAt, owner, path } = await withCredential('member', {
    expires_at: end.toISOString().slice(0, -1),
  });
  expect(new Date(expiresAt)).toEqual(end);

  const application_credential = { name: 'late', expires_at: '2020-01-01T00:00:00Z' };
  expect(await api.status(owner.token, `POST ${path}`, { application_credential })).toBe(400);
});

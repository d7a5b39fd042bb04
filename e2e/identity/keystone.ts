import { randomUUID } from 'node:crypto';

import { afterAll, expect } from 'vitest';

import type { Role } from '@/lib/auth/permissions';

import { Client, PASSWORD } from '../support/client';
import { startTestServer } from '../support/server';

/** Speaks to /v3 as a client would, knowing only the server's address. */
export function keystone(url: string) {
  async function call(token: string, line: string, body?: unknown, headers = {}) {
    const [method = '', path = ''] = line.split(' ');
    const reply = await new Client(url, token).call(method, path, body, headers);
    const issued = reply.headers.get('x-subject-token') ?? '';
    return { status: reply.status, body: reply.body, token: issued };
  }

  async function status(...request: Parameters<typeof call>) {
    return (await call(...request)).status;
  }

  function issue(method: string, proof: object, scope?: unknown) {
    const identity = { methods: [method], [method]: proof };
    return call('', 'POST /v3/auth/tokens', { auth: { identity, scope } });
  }

  function signIn(name: string, password: string, projectName?: string) {
    const domain = { name: 'Default' };
    const scope = projectName && { project: { name: projectName, domain } };
    return issue('password', { user: { name, domain, password } }, scope);
  }

  /** A new user, signed in to a new project. */
  async function newPerson(admin: string, role: Role) {
    const name = `${role}-${randomUUID().slice(0, 8)}`;
    const { project } = (await call(admin, 'POST /v3/projects', { project: { name } })).body;
    const created = await call(admin, 'POST /v3/users', { user: { name, password: PASSWORD } });
    const id: string = created.body.user.id;
    const roles = `/v3/projects/${project.id}/users/${id}/roles`;
    expect(await status(admin, `PUT ${roles}/${role}`)).toBe(204);
    const { token } = await signIn(name, PASSWORD, name);
    return { id, name, projectId: project.id as string, roles, token };
  }

  /** What a token can do to its project's policy. */
  async function access(token: string) {
    if ((await status(token, 'GET /v2.0/port-groups')) === 401) return 'none';
    const created = await status(token, 'POST /v2.0/port-groups', {
      port_group: { name: 'probe' },
    });
    expect([201, 403]).toContain(created);
    return created === 201 ? 'write' : 'read';
  }

  return { call, status, issue, signIn, newPerson, access };
}

/** A server that lasts until the tests of this file are done. */
export async function serverForFile(options?: Parameters<typeof startTestServer>[0]) {
  const { url, admin, runtime, stop } = await startTestServer(options);
  afterAll(stop);
  return {
    url,
    api: keystone(url),
    admin: admin.token!,
    databaseUrl: runtime.settings.databaseUrl,
  };
}

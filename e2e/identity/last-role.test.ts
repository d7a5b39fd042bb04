import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { findSession, signInWithPassword } from '@/lib/identity/sessions';

import { type Client, PASSWORD } from '../support/client';
import { DATABASES, startTestServer, type TestServer } from '../support/server';
import { keystone } from './keystone';

describe.each(DATABASES)('on the %s database', (database) => {
  let server: TestServer;

  beforeAll(async () => void (server = await startTestServer({ database })));
  afterAll(() => server?.stop());

  const role = (method: string, { account }: Client, projectId = account.projectId) =>
    server.admin.ok(method, `/v3/projects/${projectId}/users/${account.userId}/roles/member`);
  const project = (method: string, { projectId }: Client, enabled?: boolean) =>
    server.admin.ok(method, `/v3/projects/${projectId}`, { project: { enabled } });

  async function signedIn() {
    const member = await server.admin.addAccount();
    const name = member.account.userName;
    const browser = { address: '', userAgent: '' };
    const secret = await signInWithPassword(server.runtime, { name, password: PASSWORD }, browser);
    const api = keystone(server.url);
    const unscoped = await api.signIn(name, PASSWORD);
    const alive = async () => ({
      session: (await findSession(server.runtime.db, secret)) !== undefined,
      unscoped: (await api.issue('token', { id: unscoped.token })).status === 201,
      scoped: (await api.access(member.token!)) !== 'none',
    });
    return { member, alive };
  }

  test.each<[string, (member: Client) => Promise<unknown>]>([
    ['is removed', (member) => role('DELETE', member).then(() => role('PUT', member))],
    ['goes with its project', (member) => project('DELETE', member)],
    ['is in a disabled project', (member) => project('PATCH', member, false)],
  ])('when the last role %s, a later one wakes no session or token', async (_, lose) => {
    const { member, alive } = await signedIn();
    await lose(member);
    await role('PUT', member, server.admin.projectId);
    expect(await alive()).toEqual({ session: false, unscoped: false, scoped: false });
  });

  test("with a role left elsewhere, only the project's tokens end", async () => {
    const { member, alive } = await signedIn();
    await role('PUT', member, server.admin.projectId);
    await role('DELETE', member);
    await role('PUT', member);
    expect(await alive()).toEqual({ session: true, unscoped: true, scoped: false });
  });
});

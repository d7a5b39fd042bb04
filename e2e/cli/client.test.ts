import { writeFile } from 'node:fs/promises';
import path from 'node:path';

import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { signIn } from '@/lib/cli/client';

import { temporaryFolder } from '../support/cli';
import { type Client, PASSWORD } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';

let server: TestServer;
let member: Client;
let folder: Awaited<ReturnType<typeof temporaryFolder>>;

beforeAll(async () => {
  [server, folder] = await Promise.all([startTestServer(), temporaryFolder()]);
  member = await server.admin.addAccount();
});

afterAll(() => Promise.all([server.stop(), folder.remove()]));

function variables(more = {}) {
  return {
    OS_AUTH_URL: `${server.url}/v3/`,
    OS_USERNAME: member.account.userName,
    OS_PASSWORD: PASSWORD,
    OS_PROJECT_NAME: member.account.projectName,
    ...more,
  };
}

async function file(name: string, content: string | Buffer) {
  await writeFile(path.join(folder.dir, name), content);
  return path.join(folder.dir, name);
}

describe('signing in', () => {
  test('takes a password, a token or an application credential', async () => {
    const { application_credential: credential } = await member.ok(
      'POST',
      `/v3/users/${member.account.userId}/application_credentials`,
      { application_credential: { name: 'cli' } },
    );
    const OS_AUTH_URL = server.url;
    for (const env of [
      variables(),
      { OS_AUTH_URL, OS_TOKEN: member.token, OS_PROJECT_ID: member.projectId },
      {
        OS_AUTH_URL,
        OS_APPLICATION_CREDENTIAL_ID: credential.id,
        OS_APPLICATION_CREDENTIAL_SECRET: credential.secret,
      },
    ]) {
      expect((await signIn({}, env)).project.id).toBe(member.projectId);
    }
  });

  test('joins clouds.yaml with secure.yaml, also as Windows saves them', async () => {
    const { userName, projectName } = member.account;
    const clouds = `clouds:\r\n  lab:\r\n    auth: {auth_url: "${server.url}", username: ${userName}, project_name: ${projectName}}`;
    const secure = `\ufeffclouds: {lab: {auth: {password: ${PASSWORD}}}}`;
    const env = {
      OS_CLIENT_CONFIG_FILE: await file('clouds.yaml', clouds),
      OS_CLIENT_SECURE_FILE: await file('secure.yaml', Buffer.from(secure, 'utf16le')),
      OS_PROJECT_NAME: 'ignored',
    };
    expect((await signIn({ osCloud: 'lab' }, env)).project.id).toBe(member.projectId);
    await expect(signIn({ osCloud: 'lap' }, env)).rejects.toThrow('no cloud "lap". It has: lab.');
  });

  test('does not quote a broken file, which may hold a password', async () => {
    const env = {
      OS_CLIENT_CONFIG_FILE: await file('broken.yaml', 'clouds:\n  password: "s3cret'),
    };
    const { message } = await signIn({ osCloud: 'lab' }, env).catch((error) => error);
    expect(message).toMatch(/broken\.yaml is not valid YAML: .* on line 2/);
    expect(message).not.toContain('s3cret');
  });

  test.each([
    [{ OS_AUTH_URL: '' }, 'There is nothing to sign in with'],
    [{ OS_AUTH_URL: 'localhost:3000' }, 'OS_AUTH_URL must be a URL'],
    [{ OS_PASSWORD: '' }, 'OS_PASSWORD is not set'],
    [{ OS_PASSWORD: 'wrong' }, 'Cannot sign in: '],
    [{ OS_AUTH_TYPE: 'v3oidcpassword' }, 'OS_AUTH_TYPE must be password'],
  ])('explains %j', async (change, message) => {
    await expect(signIn({}, variables(change))).rejects.toThrow(message);
  });

  test('says when the address is not that of the API', async () => {
    const env = variables({ OS_AUTH_URL: `${server.url}/identity` });
    await expect(signIn({}, env)).rejects.toThrow('status 404, and not as Portcullis does');
  });
});

test('a refusal keeps its sentence, type and fields', async () => {
  const api = await signIn({}, variables());
  await expect(
    api.request('POST', '/v2.0/networks', { network: { name: 5 } }),
  ).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining('name'),
    fields: [{ field: 'name' }],
  });
});

test('a token that has ended is replaced', async () => {
  const own = await server.admin.addAccount();
  const { userName, projectName, userId } = own.account;
  const api = await signIn({}, variables({ OS_USERNAME: userName, OS_PROJECT_NAME: projectName }));
  await server.runtime.db.token.deleteMany({ where: { user_id: userId } });
  expect(await api.request('GET', '/v2.0/networks')).toEqual({ networks: [] });
});

test('a reference is an id, an own name or project/name, and never a guess', async () => {
  const api = await signIn({}, variables());
  const resolve = async (reference) => (await api.resolve('port_group', reference)).id;
  const create = async (owner, name) => (await owner.create('port_group', { name })).id;
  const own = await create(member, 'web');
  const [shared, hidden] = [await create(server.admin, 'k8s'), await create(server.admin, 'web')];
  await server.admin.share('port_group', shared, member.projectId);

  expect(await resolve('web')).toBe(own);
  expect(await resolve(shared)).toBe(shared);
  expect(await resolve('admin/k8s')).toBe(shared);
  for (const unknown of ['k8s', 'admin/web', hidden, 'nobody/web', '']) {
    await expect(resolve(unknown)).rejects.toMatchObject({ type: 'PortGroupNotFound' });
  }
  await Promise.all([create(member, 'web'), create(member, 'admin/k8s')]);
  await expect(resolve('web')).rejects.toThrow(own);
  await expect(resolve('admin/k8s')).rejects.toThrow('is ambiguous');
});

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

import { pino } from 'pino';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';

import type { OidcSettings } from '@/lib/auth/oidc-claims';
import { offlineAccessParams } from '@/lib/auth/oidc-client';
import { createCredential } from '@/lib/identity';
import { signInWithOidc } from '@/lib/identity/oidc';
import { sessionActorIn } from '@/lib/identity/session-project';
import { findSession } from '@/lib/identity/sessions';
import { OidcChecker } from '@/lib/server/oidc-checker';

import { backUp, restore } from '../backup/support';
import { temporaryFolder } from '../support/cli';
import { Client } from '../support/client';
import { startOidcProvider } from '../support/oidc-provider';
import { startPostgres } from '../support/postgres';
import { DATABASES, startTestServer, type TestServer } from '../support/server';
import { keystone } from './keystone';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

let provider: Awaited<ReturnType<typeof startOidcProvider>>;
let oidc: OidcSettings;
let server: TestServer;
let logged: string;

beforeAll(async () => {
  provider = await startOidcProvider();
  provider.register('http://127.0.0.1/unused');
  oidc = {
    ...{ issuer: provider.issuer, label: '', scopes: 'openid profile', groupsClaim: 'groups' },
    ...{ clientId: provider.client.client_id, clientSecret: provider.client.client_secret },
    offlineAccess: 'consent',
    mappings: [
      { group: 'web', projectName: 'admin', role: 'member' },
      { group: 'audit', projectName: 'admin', role: 'reader' },
    ],
  };
});
afterAll(() => provider?.stop());
beforeEach(() => {
  logged = '';
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
});
afterEach(() => {
  provider.faults.clear();
  vi.useRealTimers();
});

async function check({ runtime } = server, settings = oidc) {
  const log = pino({}, { write: (line) => void (logged += line) });
  const checker = new OidcChecker({ ...runtime, log }, settings);
  await checker.run();
  await checker.close();
}

function checkAfter(ms: number, settings = oidc) {
  vi.setSystemTime(Date.now() + ms);
  return check(server, settings);
}

const operator = () => Client.signIn(server.url, 'admin', 'admin');

/** Signs in as a member, and makes an application credential. */
async function newPerson({ offline = true } = {}) {
  const sub = crypto.randomUUID();
  const setGroups = (groups?: string[]) =>
    provider.people.set(sub, { preferred_username: sub, groups });
  async function signIn(groups?: string[]) {
    setGroups(groups);
    const refreshToken = offline ? await provider.issueRefreshToken(sub) : undefined;
    const answer = { claims: { sub, groups }, refreshToken };
    const browser = { address: '', userAgent: '' };
    return { refreshToken, secret: await signInWithOidc(server.runtime, oidc, answer, browser) };
  }
  const first = await signIn(['web']);
  const session = () => findSession(server.runtime.db, first.secret);
  const { projectId } = server.admin;
  const actor = (await sessionActorIn(server.runtime.db, (await session())!, projectId))!;
  const { id, secret } = await createCredential(server.runtime, actor, { name: 'script' });
  async function access() {
    const api = keystone(server.url);
    return api.access((await api.issue('application_credential', { id, secret })).token);
  }
  const roles = `/v3/projects/${projectId}/users/${actor.userId}/roles`;
  const remove = () => provider.people.delete(sub);
  return {
    sub,
    roles,
    signIn,
    session,
    access,
    setGroups,
    remove,
    refreshToken: first.refreshToken,
  };
}

test('offline access is asked for only where the provider offers it', async () => {
  const scope = 'openid profile offline_access';
  expect(await offlineAccessParams(oidc)).toEqual({ scope, prompt: 'consent' });
  expect(await offlineAccessParams({ ...oidc, offlineAccess: 'silent' })).toEqual({ scope });
  expect(await offlineAccessParams({ ...oidc, offlineAccess: 'off' })).toEqual({});
  const body = { issuer: oidc.issuer, scopes_supported: ['openid'] };
  provider.faults.set('/.well-known/openid-configuration', { status: 200, body });
  expect(await offlineAccessParams(oidc)).toEqual({});
});

describe.each(DATABASES)('on the %s database', (database) => {
  beforeAll(async () => void (server = await startTestServer({ database })));
  afterAll(() => server?.stop());
  beforeEach(() => server.runtime.db.user.deleteMany({ where: { name: { not: 'admin' } } }));

  test('someone removed at the provider is out within the hour, whatever was granted by hand', async () => {
    const [leaver, stayer] = [await newPerson(), await newPerson()];
    await (await operator()).ok('PUT', `${leaver.roles}/reader`);
    leaver.remove();
    await checkAfter(HOUR);
    expect([await leaver.access(), await leaver.session()]).toEqual(['none', undefined]);
    expect(await stayer.access()).toBe('write');
    expect(await stayer.session()).toBeDefined();
    const activity = await (await operator()).ok('GET', '/api/v1/activity?kind=user');
    expect(JSON.stringify(activity)).toContain('OIDC check');

    await leaver.signIn(['web']);
    expect([await leaver.access(), await leaver.session()]).toEqual(['write', undefined]);
  });

  test('roles follow the groups, and the loss of the last ends sessions for good', async () => {
    const person = await newPerson();
    for (const [groups, access] of [
      [['audit'], 'read'],
      [[], 'none'],
      [['web'], 'write'],
    ] as const) {
      person.setGroups([...groups]);
      await checkAfter(HOUR);
      expect(await person.access()).toBe(access);
    }
    expect(await person.session()).toBeUndefined();
  });

  test('a mapped role that an operator removed returns only at a sign-in', async () => {
    const person = await newPerson();
    await (await operator()).ok('DELETE', `${person.roles}/member`);
    await checkAfter(HOUR);
    expect(await person.access()).toBe('none');
    await person.signIn(['web']);
    expect(await person.access()).toBe('write');
  });

  test('a missing groups claim removes nothing, and prolongs nothing', async () => {
    const person = await newPerson();
    person.setGroups(undefined);
    await checkAfter(29 * DAY);
    await expect(person.signIn(undefined)).rejects.toThrow('did not say which groups');
    expect(await person.access()).toBe('write');
    await checkAfter(DAY);
    expect(await person.access()).toBe('none');
  });

  test.each([
    ['/.well-known/openid-configuration', 503, 'down'],
    ['/token', 0, ''],
    ['/token', 500, { error: 'server_error' }],
    ['/token', 429, { error: 'slow_down' }],
    ['/token', 401, { error: 'invalid_client' }],
    ['/token', 200, 'a page of a proxy'],
    ['/me', 502, 'down'],
  ])(
    '%s answering %i is no removal, and the provider is asked again',
    async (path, status, body) => {
      const person = await newPerson();
      provider.faults.set(path, { status, body });
      await checkAfter(HOUR);
      expect(logged).toContain('OIDC provider');
      expect(await person.access()).toBe('write');
      expect(await person.session()).toBeDefined();

      provider.faults.clear();
      person.setGroups(['audit']);
      await checkAfter(HOUR / 10);
      expect(await person.access()).toBe('read');
    },
  );

  test('without a refresh token, mapped roles lapse 30 days after the last sign-in', async () => {
    const person = () => newPerson({ offline: false });
    const [absent, regular, granted] = [await person(), await person(), await person()];
    const vouchedFor = await newPerson();
    await (await operator()).ok('PUT', `${granted.roles}/reader`);
    await checkAfter(30 * DAY - HOUR);
    expect(await absent.access()).toBe('write');
    await regular.signIn(['web']);
    await checkAfter(HOUR);
    const all = [absent, regular, granted, vouchedFor].map(({ access }) => access());
    expect(await Promise.all(all)).toEqual(['none', 'write', 'read', 'write']);
  });

  test('a token goes to no other issuer, and opens with no other client secret', async () => {
    const person = await newPerson();
    const before = provider.refreshes.length;
    await checkAfter(HOUR, { ...oidc, issuer: `${oidc.issuer}/other` });
    expect(logged).toBe('');
    await checkAfter(HOUR, { ...oidc, clientSecret: 'another' });
    expect(logged).toContain('change of the client secret');
    expect(provider.refreshes).toHaveLength(before);
    expect(await person.access()).toBe('write');
  });
});

test('servers share the checks, and a restore neither holds nor spends an old token', async () => {
  const [postgres, folder] = await Promise.all([startPostgres(), temporaryFolder()]);
  const location = { databaseUrl: await postgres.createMigratedDatabase(), dataDir: folder.dir };
  const file = join(folder.dir, 'backup');
  try {
    server = await startTestServer(location);
    const second = await startTestServer(location);
    const people = await Promise.all(Array.from({ length: 6 }, () => newPerson()));
    const [leaver, stayer] = people;
    await (await operator()).ok('PUT', `${leaver.roles}/member`);
    await backUp(location, file);
    expect(await readFile(file, 'utf8')).not.toContain(stayer.refreshToken);

    provider.refreshes.length = 0;
    vi.setSystemTime(Date.now() + HOUR);
    await Promise.all([check(server), check(second)]);
    expect(provider.refreshes.toSorted()).toEqual(people.map(({ sub }) => sub).sort());
    leaver.remove();
    await checkAfter(HOUR);
    await Promise.all([server.stop(), second.stop()]);

    await restore(file, location, true);
    // The server's own checker is what asks here.
    stayer.setGroups(['audit']);
    vi.setSystemTime(Date.now() + HOUR);
    server = await startTestServer({ ...location, oidc });
    expect(await leaver.access()).toBe('none');
    await expect.poll(stayer.access).toBe('read');
    await server.stop();
  } finally {
    await Promise.all([postgres.stop(), folder.remove()]);
  }
});

import { cp, mkdir } from 'node:fs/promises';
import { join } from 'node:path';

import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { digest } from '@/lib/auth/secrets';
import { migrate, readMigrations } from '@/lib/db/migrate';
import type { DatabaseLocation } from '@/lib/db/read-only';
import { closeSession, findSession, signInWithPassword } from '@/lib/identity/sessions';

import { keystone } from '../identity/keystone';
import { spawnCli, temporaryFolder } from '../support/cli';
import { Client, PASSWORD } from '../support/client';
import { quarantinePath } from '../support/operator-policies';
import { type Postgres, startPostgres } from '../support/postgres';
import { DATABASES, startTestServer, type TestServer } from '../support/server';
import { at, backUp, contentsOf, restore, sql } from './support';

let postgres: Postgres;
let folder: Awaited<ReturnType<typeof temporaryFolder>>;

beforeAll(async () => {
  [postgres, folder] = await Promise.all([startPostgres(), temporaryFolder()]);
});
afterAll(() => Promise.all([postgres?.stop(), folder?.remove()]));

const serve = (location: DatabaseLocation) =>
  startTestServer({ database: 'embedded', ...location });
const userPath = ({ account }: Client) => `/v3/users/${account.userId}`;
const rolePath = ({ account }: Client, role: string) =>
  `/v3/projects/${account.projectId}/users/${account.userId}/roles/${role}`;

/** Each makes some access, and gives the way to take it away and the way to try it. */
type Case = (server: TestServer) => Promise<{
  revoke(): Promise<unknown>;
  works(restored: TestServer): Promise<boolean>;
}>;

async function signsIn({ url }: TestServer, { account }: Client, password = PASSWORD) {
  const reply = await keystone(url).signIn(account.userName, password, account.projectName);
  return reply.status === 201;
}

function ofAccount(revoke: (admin: Client, member: Client) => Promise<unknown>): Case {
  return async ({ admin }) => {
    const member = await admin.addAccount();
    return { revoke: () => revoke(admin, member), works: (server) => signsIn(server, member) };
  };
}

function ofHost(method: string, suffix: string): Case {
  return async ({ admin }) => {
    const name = `host-${crypto.randomUUID()}`;
    const { host, token } = await admin.ok('POST', '/api/v1/hosts', { name });
    const where = { token_digest: digest(token) };
    return {
      revoke: () => admin.ok(method, `/api/v1/hosts/${host.id}${suffix}`),
      works: async ({ runtime }) => (await runtime.db.host.count({ where })) > 0,
    };
  };
}

function ofShare(kind: string): Case {
  return async ({ admin }) => {
    const target = await admin.addAccount();
    const { id } = await admin.create(kind, { name: 'lent' });
    const share = await admin.share(kind, id, target.projectId);
    return {
      revoke: () => admin.delete('rbac_policy', share.id),
      works: async ({ url }) => (await target.at(url).list(kind, `id=${id}`)).length > 0,
    };
  };
}

const CASES: Record<string, Case> = {
  'a deleted user': ofAccount((admin, member) => admin.ok('DELETE', userPath(member))),
  'a disabled user': ofAccount((admin, member) =>
    admin.ok('PATCH', userPath(member), { user: { enabled: false } }),
  ),
  'a former password': ofAccount((admin, member) =>
    admin.ok('PATCH', userPath(member), { user: { password: 'a newer password' } }),
  ),
  'a removed role': ofAccount((admin, member) => admin.ok('DELETE', rolePath(member, 'member'))),
  'a disabled project': ofAccount((admin, { projectId }) =>
    admin.ok('PATCH', `/v3/projects/${projectId}`, { project: { enabled: false } }),
  ),
  'a role in a deleted project': ofAccount((admin, { projectId }) =>
    admin.ok('DELETE', `/v3/projects/${projectId}`),
  ),
  'the chassis that a port has since moved from': async ({ runtime: { db } }) => {
    const where = { port: crypto.randomUUID() };
    await db.lastBinding.create({ data: { ...where, chassis: 'first' } });
    return {
      revoke: () => db.lastBinding.update({ where, data: { chassis: 'second' } }),
      works: async ({ runtime }) =>
        (await runtime.db.lastBinding.findUnique({ where }))?.chassis === 'first',
    };
  },
  'an interface that was put in quarantine': async ({ admin }) => {
    const network = await admin.createNetwork('10.0.0.0/24');
    const { id } = await admin.create('port', { network_id: network.id });
    return {
      revoke: () => admin.ok('PUT', quarantinePath(id), { reason: 'Stolen keys' }),
      async works({ admin, runtime: { db } }) {
        const counted = await db.combination.aggregate({ _sum: { interface_count: true } });
        const free = await db.interface.count({ where: { quarantined_at: null } });
        expect(counted._sum.interface_count).toBe(free);
        return !(await admin.show('port', id)).quarantine;
      },
    };
  },
  'a revoked token': async ({ url }) => {
    const client = await Client.signIn(url, 'admin', 'admin');
    return {
      revoke: () =>
        client.call('DELETE', '/v3/auth/tokens', undefined, { 'x-subject-token': client.token }),
      works: async (server) => (await keystone(server.url).access(client.token!)) !== 'none',
    };
  },
  'a closed session': async ({ runtime }) => {
    const input = { name: 'admin', password: PASSWORD };
    const secret = await signInWithPassword(runtime, input, { address: '', userAgent: '' });
    return {
      revoke: () => closeSession(runtime.db, secret),
      works: async (server) => (await findSession(server.runtime.db, secret)) !== undefined,
    };
  },
  'a deleted credential': async ({ admin }) => {
    const path = `${userPath(admin)}/application_credentials`;
    const body = { application_credential: { name: crypto.randomUUID() } };
    const { id, secret } = (await admin.ok('POST', path, body)).application_credential;
    return {
      revoke: () => admin.ok('DELETE', `${path}/${id}`),
      works: async ({ url }) =>
        (await keystone(url).issue('application_credential', { id, secret })).status === 201,
    };
  },
  "a host's revoked token": ofHost('DELETE', '/token'),
  "a host's former token": ofHost('POST', '/token'),
  "a deleted host's token": ofHost('DELETE', ''),
  "a port group's share": ofShare('port_group'),
  "an address group's share": ofShare('address_group'),
  "a security group's share": ofShare('security_group'),
  "a network's share": ofShare('network'),
};

describe.each(DATABASES)('after a restore over the %s database', (database) => {
  const made = new Map<string, Record<'revoked' | 'kept', Awaited<ReturnType<Case>>>>();
  let server: TestServer;
  let output: string;
  let [demoted, promoted, renewed]: Client[] = [];

  beforeAll(async () => {
    const dataDir = join(folder.dir, database);
    const databaseUrl = database === 'postgresql' ? await postgres.createDatabase() : undefined;
    const first = await serve({ dataDir, databaseUrl });
    const { admin } = first;
    for (const [name, make] of Object.entries(CASES)) {
      made.set(name, { revoked: await make(first), kept: await make(first) });
    }
    [demoted, promoted, renewed] = await Promise.all(
      ['admin', 'reader', 'member'].map((role) => admin.addAccount(role)),
    );
    const file = `${dataDir}.backup`;
    await backUp({ dataDir, databaseUrl }, file);

    for (const { revoked } of made.values()) await revoked.revoke();
    await admin.ok('PUT', rolePath(demoted, 'reader'));
    await admin.ok('DELETE', rolePath(demoted, 'admin'));
    await admin.ok('PUT', rolePath(promoted, 'member'));
    await admin.ok('DELETE', rolePath(promoted, 'reader'));
    await admin.ok('PATCH', userPath(renewed), { user: { password: 'a newer password' } });
    await first.stop();

    const command = ['restore', file, '--replace', '--data', dataDir];
    const result = await spawnCli(command, { DATABASE_URL: databaseUrl ?? '' }).exited;
    expect(result).toMatchObject({ code: 0 });
    output = result.output;
    server = await serve({ dataDir, databaseUrl });
  }, 300_000);
  afterAll(() => server?.stop());

  test.each(Object.keys(CASES))(
    '%s stays out, and its twin that was left alone works',
    async (name) => {
      const { revoked, kept } = made.get(name)!;
      expect([await revoked.works(server), await kept.works(server)]).toEqual([false, true]);
    },
  );

  test('a changed role is the weaker of the two, and a changed password the newer', async () => {
    for (const { token } of [demoted, promoted]) {
      expect(await keystone(server.url).access(token!)).toBe('read');
    }
    expect(await signsIn(server, renewed, 'a newer password')).toBe(true);
    expect(await keystone(server.url).access(renewed.token!)).toBe('none');
  });

  test('the command says what it held back', () => {
    const { userName, projectName } = demoted.account;
    expect(output).toContain(`User ${userName} stays without the role admin in ${projectName}.`);
    expect(output).toMatch(/The share of network lent with \S+ stays revoked/);
    expect(output).not.toContain('No enabled operator');
  });
});

test('a revoked share that the backup uses comes back only on request', async () => {
  const [location, file] = [at(await postgres.createDatabase()), join(folder.dir, 'used')];
  const { admin, stop } = await serve(location);
  const [user, former] = [await admin.addAccount(), await admin.addAccount()];
  const [used, common] = [
    await admin.create('security_group', { name: 'used' }),
    await admin.create('security_group', { name: 'common' }),
  ];
  const share = await admin.share('security_group', used.id, user.projectId);
  const withAll = await admin.share('security_group', common.id, '*');
  const { id } = await user.create('security_group');
  const rule = await user.addRule(id, { remote_group_id: used.id });
  await user.addRule(id, { remote_group_id: common.id });
  await backUp(location, file);
  await user.delete('security_group_rule', rule.id);
  await admin.delete('rbac_policy', share.id);
  await admin.update('rbac_policy', withAll.id, { target_project: user.projectId });
  await admin.ok('DELETE', userPath(former));
  await stop();

  const before = await contentsOf(location);
  await expect(restore(file, location, true)).rejects.toThrow(
    `revoked since: security group used with ${user.account.projectName}. Nothing`,
  );
  expect(await contentsOf(location)).toEqual(before);

  const state = async () => {
    const query = `SELECT ARRAY(SELECT target_project FROM rbac_policies ORDER BY object_id = '${common.id}') AS targets,
      (SELECT count(*)::int FROM users) AS users`;
    return (await sql(location.databaseUrl!, query))[0];
  };
  await restore(file, location, true, 'shares');
  expect(await state()).toEqual({ targets: [user.projectId, user.projectId], users: 2 });
  await restore(file, location, true, 'all');
  expect(await state()).toEqual({ targets: [user.projectId, '*'], users: 3 });
});

test("a database of the first release's schema is compared too, and another installation's is not", async () => {
  const older = join(folder.dir, 'migrations');
  await mkdir(older);
  for (const { name } of (await readMigrations()).slice(0, 15)) {
    await cp(join('prisma/migrations', name), join(older, name), { recursive: true });
  }
  const [url, other] = [await postgres.createDatabase(), await postgres.createDatabase()];
  for (const connectionString of [url, other]) {
    const pool = new pg.Pool({ connectionString });
    await migrate(pool, older).finally(() => pool.end());
  }
  await sql(
    url,
    `INSERT INTO users (id, name, last_sign_in_at) VALUES ('u', 'member', '2026-01-02Z');
     INSERT INTO oidc_identities VALUES ('issuer', 'subject', 'u')`,
  );
  const file = join(folder.dir, 'released');
  await backUp(at(url), file);
  await sql(url, 'UPDATE users SET enabled = false');

  expect((await restore(file, at(url), true)).heldBack).toEqual([
    'User member stays disabled.',
    expect.stringContaining('reset-admin-password'),
  ]);
  expect(await sql(url, 'SELECT groups_seen_at FROM oidc_identities')).toEqual([
    { groups_seen_at: new Date('2026-01-02') },
  ]);
  expect((await restore(file, at(other), true)).heldBack).toBeUndefined();
  expect(await sql(other, 'SELECT enabled FROM users')).toEqual([{ enabled: true }]);
});

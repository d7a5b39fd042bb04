import { randomBytes } from 'node:crypto';

import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';

import { startOidcProvider } from '../support/oidc-provider';
import { connectAgent } from '../hosts/scripted-agent';
import { Caller, formOf } from '../permissions/caller';
import { type RunningCli, startCli } from '../support/cli';
import { Client, type Json, PASSWORD } from '../support/client';
import { enrolHost } from '../support/hosts';
import { type Postgres, startPostgres } from '../support/postgres';
import { readiness, scrape } from './scrape';

let postgres: Postgres;
let provider: Awaited<ReturnType<typeof startOidcProvider>>;
let server: RunningCli;
let sql: pg.Client;
let admin: Client;
let panel: Caller;
let port: string;

const secrets = new Set([PASSWORD]);
const metricsToken = secret();

/** Remembers a secret, or makes one that no pattern would take for a token. */
function secret(text = `sesame${randomBytes(4).toString('hex')}`) {
  secrets.add(text);
  return text;
}

/** All but the last piece, which may be half a line, and the sentences of the start. */
const lines = (): Json[] =>
  server
    .output()
    .split('\n')
    .slice(0, -1)
    .filter((line) => !/^(✓|Nothing is enforced|Portcullis is listening)/.test(line))
    .map((line) => JSON.parse(line));

async function linesOf(id: string | null | undefined) {
  const found = () => lines().filter(({ request_id }) => request_id === id);
  await expect.poll(found).toContainEqual(expect.objectContaining({ msg: 'request' }));
  return found();
}

beforeAll(async () => {
  [postgres, provider] = await Promise.all([startPostgres(), startOidcProvider()]);
  const databaseUrl = await postgres.createMigratedDatabase();
  secret(new URL(databaseUrl).password);
  server = await startCli(['serve', '--log-level', 'debug'], {
    DATABASE_URL: databaseUrl,
    PORTCULLIS_METRICS_TOKEN: metricsToken,
    PORTCULLIS_OIDC_ADMIN_GROUP: 'ops',
    PORTCULLIS_OIDC_ISSUER: provider.issuer,
    PORTCULLIS_OIDC_CLIENT_ID: provider.client.client_id,
    PORTCULLIS_OIDC_CLIENT_SECRET: secret(provider.client.client_secret),
  });
  provider.register(`${server.url}/api/auth/callback/oidc`);
  sql = new pg.Client(databaseUrl).on('error', () => {});
  await sql.connect();
  admin = await Client.signIn(server.url, 'admin', 'admin');
  secret(admin.token);
  panel = new Caller('admin', admin);
  for (const cookie of (await panel.session()).split('; ')) {
    if (cookie.includes('.session=')) secret(cookie.split('=')[1]);
  }
  port = (await admin.create('port', { network_id: (await admin.createNetwork()).id })).id;
});

afterAll(async () => {
  await server?.stop();
  await Promise.all([postgres?.stop(), provider?.stop()]);
});

const getPage = async (path: string) =>
  fetch(`${server.url}/projects/${admin.projectId}${path}`, {
    headers: { accept: 'text/html', cookie: await panel.session() },
  });

test('a call and a page each get one line, under the id in their reply', async () => {
  const page = await getPage(`/interfaces/${port}`);
  await page.text();
  const replies = {
    '/v2.0/ports/:id': await admin.call('GET', `/v2.0/ports/${port}`),
    '/projects/[project]/interfaces/[id]': page,
  };
  for (const [route, { headers }] of Object.entries(replies)) {
    expect(headers.get('x-openstack-request-id')).toBe(headers.get('x-request-id'));
    expect(await linesOf(headers.get('x-request-id'))).toMatchObject([
      {
        level: 'info',
        method: 'GET',
        route,
        status: 200,
        duration_ms: expect.any(Number),
        address: '127.0.0.1',
        user_id: admin.account.userId,
        project_id: admin.projectId,
      },
    ]);
  }
});

test("a caller's id is kept only if it is well formed", async () => {
  const idAfter = async (sent: object) =>
    (await admin.call('GET', '/healthz', undefined, sent)).headers.get('x-request-id');
  expect(await idAfter({ 'x-request-id': 'from-the-proxy' })).toBe('from-the-proxy');
  expect(await linesOf('from-the-proxy')).toMatchObject([{ level: 'debug' }]);
  expect(await idAfter({ 'x-openstack-request-id': 'req-from-nova' })).toBe('req-from-nova');
  for (const id of ['with "quotes" in it', 'x'.repeat(129)]) {
    expect(await idAfter({ 'x-request-id': id })).toMatch(/^req-[\da-f-]{36}$/);
  }
});

test('the failure of a call, an action or a page is logged under its id', async () => {
  const userData = Buffer.from(secret());
  // PostgreSQL's refusal quotes the row, with bytes in hex.
  secret(userData.toString('hex'));
  const body = { user_data: secret(userData.toString('base64')) };
  const path = `/api/v1/interfaces/${port}/instance`;
  await admin.ok('PATCH', path, body);
  await sql.query('ALTER TABLE instances ADD CONSTRAINT broken CHECK (false) NOT VALID');
  const change = { ...body, hostname: 'changed' };
  const call = await admin.call('PATCH', path, change);
  const action = await panel.action('updateInstanceAction', [port, change]);
  await sql.query('ALTER TABLE address_groups RENAME TO broken_table');
  const page = await getPage('/address-groups');
  await page.text();
  await sql.query('ALTER TABLE broken_table RENAME TO address_groups');

  const named = (text: string) => /cause under (req-[\da-f-]+)/.exec(text)?.[1];
  for (const [id, msg, cause] of [
    [named(call.body.NeutronError.message), 'A call failed', /broken/],
    [named(action.text), 'A server action failed', /broken/],
    [page.headers.get('x-request-id'), 'A page failed', /address_?groups/i],
  ] as const) {
    const err = expect.objectContaining({ message: expect.stringMatching(cause) });
    expect(await linesOf(id)).toContainEqual(expect.objectContaining({ level: 'error', msg, err }));
  }
});

test('no secret reaches the log, whatever succeeds or fails', async () => {
  // A password typed into the wrong field is a secret too.
  await expect(Client.signIn(server.url, secret(), 'admin', secret())).rejects.toThrow('401');
  await panel.action('passwordSignInAction', [{}, formOf({ name: 'admin', password: secret() })]);
  await admin.call('POST', '/v3/auth/tokens', `{"auth": {"password": ${secret()}}}`);
  await admin.ok('POST', '/v3/users', { user: { name: 'new', password: secret() } });
  const credentials = `/v3/users/${admin.account.userId}/application_credentials`;
  const made = await admin.ok('POST', credentials, { application_credential: { name: 'robot' } });
  secret(made.application_credential.secret);
  await new Client(server.url, secret()).call('GET', `/v2.0/${secret()}?token=${secret()}`);

  const agent = await connectAgent(server.url, secret((await enrolHost(admin, 'host')).token));
  await agent.confirm();
  await agent.hangUp();
  await expect(connectAgent(server.url, secret())).rejects.toThrow();
  await scrape(server.url, { authorization: `Bearer ${metricsToken}` });

  const query = `code=${secret()}&state=${secret()}`;
  const callback = await fetch(`${server.url}/api/auth/callback/oidc?${query}`, {
    redirect: 'manual',
  });
  expect(await linesOf(callback.headers.get('x-request-id'))).toMatchObject([
    { msg: 'A browser could not sign in' },
    { route: '/api/auth/[...nextauth]' },
  ]);

  expect(await readiness(server.url)).toBe('200 ready');
  await postgres.stop();
  expect(await readiness(server.url)).toBe('503 database_unreachable');
  expect((await admin.call('GET', '/v2.0/ports')).status).toBeGreaterThanOrEqual(500);
  await (await getPage('/networks')).text();

  const { output } = await server.stop();
  expect(lines().length).toBeGreaterThan(25);
  expect([...secrets].filter((each) => output.includes(each))).toEqual([]);
});

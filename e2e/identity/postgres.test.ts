import pg from 'pg';
import { afterAll, expect, test } from 'vitest';

import { startPostgres } from '../support/postgres';
import { PASSWORD } from '../support/client';
import { serverForFile } from './keystone';

const postgres = await startPostgres();
const databaseUrl = await postgres.createMigratedDatabase();
const sql = new pg.Client(databaseUrl);
await sql.connect();
afterAll(async () => {
  await sql.end();
  await postgres.stop();
});

// Both start on an empty database, and so race to create the first operator.
const [{ api, admin }, { api: otherServer }] = await Promise.all([
  serverForFile({ databaseUrl }),
  serverForFile({ databaseUrl }),
]);

async function statusCounts(
  times: number,
  attempt: (server: typeof api) => Promise<{ status: number }>,
) {
  const servers = Array.from({ length: times }, (_, index) => (index % 2 ? api : otherServer));
  const counts: Record<number, number> = {};
  for (const { status } of await Promise.all(servers.map(attempt)))
    counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

test('two first starts make one operator, whom both servers know', async () => {
  expect((await otherServer.call(admin, 'GET /v3/users')).body.users).toMatchObject([
    { name: 'admin' },
  ]);
});

test('parallel wrong passwords get ten verdicts, and hold up that account for a minute', async () => {
  const { name, id } = await api.newPerson(admin, 'member');
  const bystander = await api.newPerson(admin, 'member');
  expect(await statusCounts(16, (server) => server.signIn(name, 'wrong'))).toEqual({
    401: 10,
    429: 6,
  });
  expect((await api.signIn(name, PASSWORD)).status).toBe(429);
  expect((await api.issue('password', { user: { id, password: PASSWORD } })).status).toBe(429);
  expect((await api.signIn(bystander.name, PASSWORD)).status).toBe(201);

  await sql.query(
    `UPDATE failed_sign_ins SET times = ARRAY(SELECT unnest(times) - interval '1 minute')`,
  );
  expect((await api.signIn(name, PASSWORD)).status).toBe(201);
});

test('an unknown account is limited alike, and good sign-ins never are', async () => {
  expect(await statusCounts(11, (server) => server.signIn('nobody', 'wrong'))).toEqual({
    401: 10,
    429: 1,
  });
  const { name } = await api.newPerson(admin, 'member');
  expect(await statusCounts(12, (server) => server.signIn(name, PASSWORD))).toEqual({ 201: 12 });
});

test('one name goes to one of many parallel creates', async () => {
  const project = { name: 'contested' };
  const counts = await statusCounts(8, (server) =>
    server.call(admin, 'POST /v3/projects', { project }),
  );
  expect(counts).toEqual({ 201: 1, 409: 7 });
});

test('no token from the old password outlives a reset that it raced with', async () => {
  const { id, name } = await api.newPerson(admin, 'member');
  const reset = otherServer.status(admin, `PATCH /v3/users/${id}`, { user: { password: 'new' } });
  const signIns = await Promise.all([1, 2, 3, 4, 5, 6].map(() => api.signIn(name, PASSWORD, name)));
  expect(await reset).toBe(200);
  for (const { token } of signIns) expect(await api.access(token)).toBe('none');
});

test('no secret is stored, and expired tokens and credentials are refused', async () => {
  const { id: userId, token } = await api.newPerson(admin, 'member');
  const created = await api.call(token, `POST /v3/users/${userId}/application_credentials`, {
    application_credential: { name: 'robot' },
  });
  const { id, secret } = created.body.application_credential;
  const { rows } = await sql.query(`SELECT schema_to_xml('public', true, false, '')::text AS dump`);
  expect(rows[0].dump).toContain('robot');
  for (const kept of [PASSWORD, token, secret]) expect(rows[0].dump).not.toContain(kept);

  for (const table of ['tokens', 'application_credentials']) {
    await sql.query(`UPDATE ${table} SET expires_at = '2020-01-01' WHERE user_id = $1`, [userId]);
  }
  expect(await api.access(token)).toBe('none');
  expect((await api.issue('application_credential', { id, secret })).status).toBe(401);
});

test('two operators who demote each other at once leave one', async () => {
  const [first] = (await api.call(admin, 'GET /v3/role_assignments?role.id=admin')).body
    .role_assignments;
  const second = await api.newPerson(admin, 'admin');
  const statuses = await Promise.all([
    api.status(admin, `DELETE ${second.roles}/admin`),
    otherServer.status(second.token, `DELETE ${new URL(first.links.assignment).pathname}`),
  ]);
  expect(statuses.filter((status) => status === 204)).toHaveLength(1);
  expect((await sql.query(`SELECT FROM role_assignments WHERE role = 'admin'`)).rowCount).toBe(1);
});

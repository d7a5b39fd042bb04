import { expect, onTestFinished, test } from 'vitest';

import { spawnCli, startCli, temporaryFolder } from '../support/cli';
import { PASSWORD } from '../support/client';
import { keystone, serverForFile } from './keystone';

const NO_PASSWORD = { PORTCULLIS_ADMIN_PASSWORD: undefined };
const { api, admin, databaseUrl } = await serverForFile();

test('reset-admin-password lets a disabled, demoted admin back in while the server runs', async () => {
  const successor = await api.newPerson(admin, 'admin');
  const { user, project } = (await api.signIn('admin', PASSWORD, 'admin')).body.token;
  await api.call(successor.token, `PATCH /v3/users/${user.id}`, { user: { enabled: false } });
  expect(await api.status(successor.token, `DELETE /v3/projects/${project.id}`)).toBe(204);

  const environment = { ...NO_PASSWORD, DATABASE_URL: databaseUrl };
  const { code, output } = await spawnCli(['reset-admin-password'], environment).exited;
  expect(code, output).toBe(0);
  const [, password = ''] = /is now (\w+)/.exec(output) ?? [];
  const { token } = await api.signIn('admin', password, 'admin');
  expect(await api.status(token, 'GET /v3/users')).toBe(200);
  expect((await api.signIn('admin', PASSWORD, 'admin')).status).toBe(401);
});

test('it refuses a folder with no database, and one that a server is using', async () => {
  const { dir, remove } = await temporaryFolder();
  onTestFinished(remove);
  const reset = () => spawnCli(['reset-admin-password', '--data', dir], NO_PASSWORD).exited;
  expect(await reset()).toEqual({ code: 1, output: expect.stringContaining('no database') });

  const server = await startCli(['serve', '--data', dir]);
  onTestFinished(async () => void (await server.stop()));
  expect(await reset()).toEqual({ code: 1, output: expect.stringContaining('in use by process') });
  expect((await keystone(server.url).signIn('admin', PASSWORD, 'admin')).status).toBe(201);

  await server.stop();
  expect(await reset()).toEqual({ code: 0, output: expect.stringContaining('is now') });
});

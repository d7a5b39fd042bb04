import { mkdir, rename, writeFile } from 'node:fs/promises';

import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

import { spawnCli, temporaryFolder } from '../support/cli';
import { PASSWORD } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';
import { groupNamed } from './support';

let server: TestServer;
beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server?.stop());

const run = (...args: string[]) =>
  spawnCli(args, {
    OS_AUTH_URL: `${server.url}/v3`,
    OS_USERNAME: 'admin',
    OS_PROJECT_NAME: 'admin',
    OS_PASSWORD: PASSWORD,
  }).exited;
const says = (code: number, text: string) => ({ code, output: expect.stringContaining(text) });

test('a manifest that moved into a subfolder is not pruned, and -R reads it', async () => {
  const { dir, remove } = await temporaryFolder();
  onTestFinished(remove);
  for (const name of ['web', 'db']) {
    const group = { apiVersion: 'portcullis/v1', kind: 'SecurityGroup', metadata: { name } };
    await writeFile(`${dir}/${name}.json`, JSON.stringify({ ...group, spec: {} }));
  }
  const pruning = ['-f', dir, '--set', 'edge', '--prune'];
  expect(await run('apply', ...pruning)).toEqual(says(0, 'securitygroup/db created'));
  const { id } = await groupNamed(server.admin, 'db');
  await mkdir(`${dir}/data`);
  await rename(`${dir}/db.json`, `${dir}/data/db.json`);

  const refusal = 'data/db.json is in a subfolder';
  expect(await run('apply', ...pruning)).toEqual(says(1, refusal));
  expect(await run('diff', ...pruning)).toEqual(says(2, refusal));
  expect(await run('apply', '--cluster', 'any', '-f', dir, '--prune')).toEqual(says(1, refusal));
  expect(await run('diff', '-R', ...pruning)).toEqual(says(0, 'Nothing differs'));
  expect(await run('apply', '-R', ...pruning)).toEqual(says(0, 'securitygroup/db unchanged'));
  expect(await groupNamed(server.admin, 'db')).toMatchObject({ id });
});

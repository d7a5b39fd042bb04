import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';

import { expect, onTestFinished, test } from 'vitest';

import { cloudsYaml } from '@/components/identity/clouds-yaml';

import { temporaryFolder } from '../support/cli';
import { PASSWORD } from '../support/client';
import { serverForFile } from './keystone';

const { url } = await serverForFile();

test("the openstack command sets up a member, whose credential's clouds.yaml works", async () => {
  const { dir, remove } = await temporaryFolder();
  onTestFinished(remove);

  async function openstack(line: string, settings: Record<string, string>) {
    const env = { PATH: process.env.PATH, HOME: dir, NODE_ENV: 'test' as const, ...settings };
    return (await promisify(execFile)('openstack', line.split(' '), { cwd: dir, env })).stdout;
  }
  const as = (name: string) => ({
    OS_AUTH_URL: `${url}/v3`,
    OS_USERNAME: name,
    OS_PROJECT_NAME: name,
    OS_PASSWORD: name === 'admin' ? PASSWORD : 'shop-password',
  });

  await openstack('project create shop', as('admin'));
  await openstack('user create --password shop-password shop', as('admin'));
  await openstack('role add --project shop --user shop member', as('admin'));
  const create =
    'application credential create --role reader --expiration 2999-01-01T00:00:00 -f json robot';
  const credential = JSON.parse(await openstack(create, as('shop')));

  await writeFile(`${dir}/clouds.yaml`, cloudsYaml(url, credential));
  const names = await openstack('security group list -f value -c Name', { OS_CLOUD: 'portcullis' });
  expect(names).toBe('default\n');
});

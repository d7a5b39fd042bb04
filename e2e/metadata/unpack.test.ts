import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { expect, onTestFinished, test, vi } from 'vitest';

import { unpackCloudInit } from '../support/cloud-init';

const CONTROL =
  'Package: cloud-init\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: none\n';

test("cloud-init is fetched although apt's lists are empty, and they stay so", async () => {
  const cwd = await mkdtemp(join(tmpdir(), 'portcullis-apt-'));
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await rm(cwd, { recursive: true });
  });
  const shell = (script: string) => execFileSync('sh', ['-ec', script], { cwd, encoding: 'utf8' });
  shell('umask 022; mkdir -p empty deb/DEBIAN deb/usr/lib/python3/dist-packages/cloudinit');
  await mkdir(join(cwd, 'archive'));
  await writeFile(join(cwd, 'deb/DEBIAN/control'), CONTROL);
  shell('dpkg-deb --root-owner-group --build deb archive/a.deb');
  const [digest, size] = shell('sha256sum archive/a.deb | cut -c-64; wc -c <archive/a.deb').split(
    '\n',
  );
  const files = {
    'archive/Packages': `${CONTROL}Filename: ./a.deb\nSize: ${size}\nSHA256: ${digest}\n`,
    'sources.list': `deb [trusted=yes] copy:${cwd}/archive ./\n`,
    // With no other settings, so that none of the machine's sources or hooks is used.
    'apt.conf': `Dir::Etc "${cwd}"; Dir::Etc::parts "empty"; Dir::State::lists "${cwd}/empty";`,
  };
  for (const [name, content] of Object.entries(files)) await writeFile(join(cwd, name), content);
  vi.stubEnv('APT_CONFIG', join(cwd, 'apt.conf'));

  expect(await readdir(await unpackCloudInit(join(cwd, 'modules')))).toEqual(['cloudinit']);
  expect(await readdir(join(cwd, 'empty'))).toEqual([]);
});

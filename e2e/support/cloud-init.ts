import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

import { packageRoot } from '@/lib/package-root';

const run = promisify(execFile);

const DOWNLOAD = ['download', 'cloud-init'];

/**
 * Gives the folder of Debian's cloud-init modules. The package is only unpacked: once installed, it
 * would configure this machine at its next boot.
 */
export async function unpackCloudInit(
  home = join(packageRoot(), 'node_modules/.cache/portcullis/cloud-init'),
): Promise<string> {
  if (existsSync(home)) return home;
  await mkdir(dirname(home), { recursive: true });
  const cwd = await mkdtemp(`${home}-`);
  try {
    await run('apt-get', DOWNLOAD, { cwd }).catch(() => downloadWithFreshLists(cwd));
    const archives = (await readdir(cwd)).filter((name) => name.endsWith('.deb'));
    await run('dpkg-deb', ['-x', ...archives, 'files'], { cwd });
    await rename(join(cwd, 'files/usr/lib/python3/dist-packages'), home);
  } finally {
    await rm(cwd, { recursive: true });
  }
  return home;
}

/** The machine's lists may be empty or stale, and only root could renew them. */
async function downloadWithFreshLists(cwd: string): Promise<void> {
  await mkdir(join(cwd, 'lists/partial'), { recursive: true });
  const options = ['-o', `Dir::State::lists=${cwd}/lists`, '-o', `Dir::Cache=${cwd}`];
  // One unreachable source is no reason to give up on the others.
  await run('apt-get', [...options, 'update', '-qq']).catch(({ message }) => console.warn(message));
  await run('apt-get', [...options, ...DOWNLOAD], { cwd });
}

// Creating a database costs more than most tests do, so each kind is made once and then copied.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';

import { migrate, readMigrations } from '@/lib/db/migrate';
import { packageRoot } from '@/lib/package-root';

const CACHE = join(packageRoot(), 'node_modules/.cache/portcullis/databases');

export const copyFolder = (from: string, to: string) => promisify(execFile)('cp', ['-a', from, to]);

/** The folder that `fill` made for this version of a database program and today's migrations. */
export async function preparedFolder(
  kind: string,
  version: string,
  fill: (folder: string) => Promise<void>,
): Promise<string> {
  const inputs = JSON.stringify([version, await readMigrations()]);
  const home = join(CACHE, kind, createHash('sha256').update(inputs).digest('hex').slice(0, 16));
  if (existsSync(home)) return home;

  await mkdir(join(CACHE, kind), { recursive: true });
  const draft = await mkdtemp(join(CACHE, 'draft-'));
  try {
    await fill(draft);
    // Another test process may have finished first.
    await rename(draft, home).catch((error) => existsSync(home) || Promise.reject(error));
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  for (const name of await readdir(join(CACHE, kind))) {
    if (name !== basename(home))
      await rm(join(CACHE, kind, name), { recursive: true, force: true });
  }
  return home;
}

export async function prepareEmbedded(): Promise<string> {
  const manifest = await readFile(join(packageRoot(), 'package.json'), 'utf8');
  const version = JSON.parse(manifest).dependencies['@electric-sql/pglite'];
  return preparedFolder('embedded', version, async (dataDir) => {
    // Not at the top: the scripts load this file before Prisma's client has been generated.
    const { openPool } = await import('@/lib/db/pool');
    const { pool, close } = await openPool({ dataDir, onError: console.error });
    await migrate(pool).finally(close);
  });
}

/** Gives a data folder with no database a migrated one. All of these have the same installation id. */
export async function addEmbeddedDatabase(dataDir: string): Promise<string> {
  if (existsSync(join(dataDir, 'postgres'))) return dataDir;
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  await copyFolder(join(await prepareEmbedded(), 'postgres'), join(dataDir, 'postgres'));
  return dataDir;
}

import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { expect, onTestFinished, test } from 'vitest';

import { readManifestFiles } from './read-files';

test('each path must hold a manifest, or a generator that failed would prune its objects', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'manifests-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  const [full, empty] = [join(dir, 'full.yaml'), join(dir, 'empty.yaml')];
  await writeFile(full, 'kind: PortGroup');
  await writeFile(empty, '');
  await expect(readManifestFiles([full, empty])).rejects.toThrow(`no manifest in ${empty}.`);
  expect(await readManifestFiles([dir])).toHaveLength(2);
});

import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';

import { expect, onTestFinished, test } from 'vitest';

import { readFiles, readManifestFiles } from './read-files';

test('each path must hold a manifest, or a generator that failed would prune its objects', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'manifests-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  const [full, empty] = [join(dir, 'full.yaml'), join(dir, 'empty.yaml')];
  await writeFile(full, 'kind: PortGroup');
  await writeFile(empty, '');
  await expect(readManifestFiles([full, empty])).rejects.toThrow(`no manifest in ${empty}.`);
  expect(await readManifestFiles([dir])).toHaveLength(2);
});

async function folderOf(files: Record<string, string>) {
  const dir = await mkdtemp(join(tmpdir(), 'manifests-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(dir, name)), { recursive: true });
    await writeFile(join(dir, name), content);
  }
  return dir;
}

const MANIFEST = 'kind: PortGroup';

test.each([readFiles, readManifestFiles])(
  'pruning refuses to pass over a manifest in a subfolder',
  async (read) => {
    const dir = await folderOf({ 'a.yaml': MANIFEST, 'team/web/b.yml': MANIFEST });
    await expect(read([dir], { prune: true })).rejects.toThrow(/team\/web\/b.yml is in a sub.*-R/);
    expect(await read([dir])).toHaveLength(1);
    expect(await read([dir], { prune: true, recursive: true })).toHaveLength(2);
    expect(await read([dir, join(dir, 'team/web')], { prune: true })).toHaveLength(2);
    expect(await read([join(dir, 'a.yaml')], { prune: true })).toHaveLength(1);
  },
);

test('hidden folders, other files and empty ones do not stop pruning', async () => {
  const dir = await folderOf({
    'a.yaml': MANIFEST,
    '.github/workflows/ci.yaml': 'on: push',
    'docs/notes.md': MANIFEST,
    'old/empty.yaml': '# nothing left',
  });
  expect(await readManifestFiles([dir], { prune: true })).toHaveLength(1);
});

test('linked folders are read once, also in a ring, and a broken link is an error', async () => {
  const dir = await folderOf({ 'z.yaml': MANIFEST, 'b.yaml/c.json': '{}' });
  await symlink(await folderOf({ 'd.yaml': MANIFEST }), join(dir, 'linked'));
  await symlink(dir, join(dir, 'b.yaml/ring'));
  const files = await readFiles([dir], { recursive: true });
  const names = files.map(({ name }) => relative(dir, name));
  expect(names).toEqual(['b.yaml/c.json', 'linked/d.yaml', 'z.yaml']);

  await symlink(join(dir, 'none'), join(dir, 'linked/gone.yaml'));
  await expect(readFiles([dir], { recursive: true })).rejects.toThrow('gone.yaml: there is no');
});

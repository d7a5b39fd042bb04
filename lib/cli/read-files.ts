import { createReadStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';

import {
  DOCUMENT_LIMITS,
  ManifestError,
  readDocuments,
  type SourceDocument,
} from '@/lib/formats/documents';
import { decodeText } from '@/lib/formats/documents/decode';

const MANIFEST_NAME = /\.(ya?ml|json)$/i;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'this account may not read it',
};

export interface ManifestFile {
  name: string;
  content: Uint8Array;
}

export interface FolderOptions {
  recursive?: boolean;
  /** Refuses to pass over a subfolder's manifests, whose objects would be deleted. */
  prune?: boolean;
}

/** Like `readFiles`, and refuses a path without any manifest: pruning would take it at its word. */
export async function readManifestFiles(
  paths: readonly string[],
  options: FolderOptions = {},
): Promise<ManifestFile[]> {
  const byPath = await readEach(paths, options);
  const empty = paths.find((_, index) => !byPath[index]?.some(holdsAnything));
  if (empty === undefined) return byPath.flat();
  throw new Error(`There is no manifest in ${empty === '-' ? 'standard input' : empty}.`);
}

/** Reads files, the manifests in folders, and `-` for standard input. */
export async function readFiles(
  paths: readonly string[],
  options: FolderOptions = {},
): Promise<ManifestFile[]> {
  return (await readEach(paths, options)).flat();
}

async function readEach(
  paths: readonly string[],
  { recursive = false, prune }: FolderOptions,
): Promise<ManifestFile[][]> {
  if (prune && !recursive) await refuseUnread(paths.filter((path) => path !== '-'));
  const byPath: ManifestFile[][] = [];
  for (const path of paths) {
    const files: ManifestFile[] = [];
    for (const name of path === '-' ? [path] : await filesAt(path, recursive)) {
      files.push(await readOne(name));
    }
    byPath.push(files);
  }
  return byPath;
}

async function refuseUnread(paths: readonly string[]): Promise<void> {
  const list = async (recursive: boolean): Promise<string[]> =>
    (await Promise.all(paths.map((path) => filesAt(path, recursive)))).flat();
  const read = new Set(await Promise.all((await list(false)).map(realPath)));
  for (const file of await list(true)) {
    if (read.has(await realPath(file)) || !holdsAnything(await readOne(file))) continue;
    throw new Error(
      `${file} is in a subfolder, so it would not be read, and --prune would delete what it holds. ` +
        'Add -R to read subfolders, or name the files and not their folder.',
    );
  }
}

async function readOne(path: string): Promise<ManifestFile> {
  const [name, stream] = path === '-' ? ['stdin', process.stdin] : [path, createReadStream(path)];
  return { name, content: await readUpToLimit(stream).catch(explain(name)) };
}

export function documentsOf(files: readonly ManifestFile[]): SourceDocument[] {
  return files.flatMap(({ name, content }) => readDocuments(name, content));
}

/** Faults are left to whoever applies the file, since a server has limits of its own. */
function holdsAnything(file: ManifestFile): boolean {
  try {
    return documentsOf([file]).length > 0;
  } catch (error) {
    if (error instanceof ManifestError) return true;
    throw error;
  }
}

/** In the order of their names. Links are followed, and no folder is entered twice. */
async function filesAt(
  path: string,
  recursive: boolean,
  entered = new Set<string>(),
): Promise<string[]> {
  if (!(await stat(path).catch(explain(path))).isDirectory()) return [path];
  const real = await realPath(path);
  if (entered.has(real)) return [];
  entered.add(real);

  const files: string[] = [];
  for (const name of (await readdir(path).catch(explain(path))).sort()) {
    if (name.startsWith('.')) continue;
    const entry = join(path, name);
    // A broken link counts as a file: with a manifest's name, reading it then fails.
    const isFolder = (await stat(entry).catch(() => undefined))?.isDirectory();
    if (isFolder && recursive) files.push(...(await filesAt(entry, recursive, entered)));
    else if (!isFolder && MANIFEST_NAME.test(name)) files.push(entry);
  }
  return files;
}

/** A pipe, such as /dev/stdin, has none. */
function realPath(path: string): Promise<string> {
  return realpath(path).catch(() => path);
}

async function readUpToLimit(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > DOCUMENT_LIMITS.bytes) {
      throw new Error(`the limit is ${DOCUMENT_LIMITS.bytes / 2 ** 20} MiB for one file`);
    }
  }
  return Buffer.concat(chunks);
}

function explain(path: string): (error: NodeJS.ErrnoException) => never {
  return ({ code = '', message }) => {
    throw new Error(`${path}: ${CAUSES[code] ?? message}`);
  };
}

export function asText({ name, content }: ManifestFile): { name: string; content: string } {
  return { name, content: decodeText(name, content) };
}

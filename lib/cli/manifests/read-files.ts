import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';

import {
  DOCUMENT_LIMITS,
  ManifestError,
  readDocuments,
  type SourceDocument,
} from '@/lib/formats/documents';

const MANIFEST_NAME = /^[^.].*\.(ya?ml|json)$/i;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'this account may not read it',
  EISDIR: 'it is a folder',
};

export interface ManifestFile {
  name: string;
  content: Uint8Array;
}

/** Like `readFiles`, and refuses a path without any manifest: pruning would take it at its word. */
export async function readManifestFiles(paths: readonly string[]): Promise<ManifestFile[]> {
  const all: ManifestFile[] = [];
  for (const path of paths) {
    const files = await readFiles([path]);
    if (!files.some(holdsAnything)) {
      throw new Error(`There is no manifest in ${path === '-' ? 'standard input' : path}.`);
    }
    all.push(...files);
  }
  return all;
}

/** Reads files, the manifests directly inside folders, and `-` for standard input. */
export async function readFiles(paths: readonly string[]): Promise<ManifestFile[]> {
  const files: ManifestFile[] = [];
  for (const path of paths) {
    if (path === '-') {
      files.push({
        name: 'stdin',
        content: await readUpToLimit(process.stdin).catch(explain('stdin')),
      });
      continue;
    }
    for (const file of await filesAt(path).catch(explain(path))) {
      const content = await readUpToLimit(createReadStream(file)).catch(explain(file));
      files.push({ name: file, content });
    }
  }
  return files;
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

async function filesAt(path: string): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const names = (await readdir(path)).filter((name) => MANIFEST_NAME.test(name));
  return names.sort().map((name) => join(path, name));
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

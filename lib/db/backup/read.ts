import { createHash } from 'node:crypto';
import { type FileHandle, open, stat } from 'node:fs/promises';

import {
  type Entry,
  entry,
  FORMAT,
  FORMAT_VERSION,
  type Header,
  header,
  trailer,
} from '../dump/format';

export interface BackupSummary extends Header {
  tables: number;
  rows: number;
}

const OPENING = new RegExp(`^\uFEFF?\\{"format":"${FORMAT}","version":(\\d+)`);

/**
 * Reads a whole backup, and rejects unless it is exactly as it was written. The checksum comes last,
 * so whatever `take` does with the entries must be undone on a rejection.
 */
export async function readBackup(
  path: string,
  take: (entry: Entry) => Promise<void> | void = () => {},
): Promise<BackupSummary> {
  const file = await openBackup(path);
  const altered = (how: string): Error =>
    new Error(`${path} was altered or damaged after it was written: ${how}.`);
  const hash = createHash('sha256');
  const counts = { tables: 0, rows: 0 };
  let head: Header | undefined;
  let checksum: string | undefined;
  let unreadable: number | undefined;
  let number = 0;
  try {
    for await (const text of file.readLines({ start: 0, autoClose: false })) {
      const line = ++number === 1 ? text.replace(/^\uFEFF/, '') : text;
      if (line.trim() === '') continue;
      // A bad line that is the last one is a cut, and not an edit.
      if (unreadable) throw altered(`line ${unreadable} cannot be read`);
      if (checksum !== undefined) throw altered(`line ${number} comes after the checksum`);
      const value = parseJson(line);
      if (!head) {
        head = header.safeParse(value).data;
        if (!head) unreadable = number;
      } else {
        const found = entry.safeParse(value).data;
        if (!found) {
          checksum = trailer.safeParse(value).data?.sha256;
          if (checksum === undefined) unreadable = number;
          continue;
        }
        if (Array.isArray(found)) counts.rows++;
        else if ('table' in found) counts.tables++;
        await take(found);
      }
      hash.update(`${line}\n`);
    }
  } finally {
    await file.close();
  }
  if (!head || checksum === undefined) {
    throw new Error(`${path} is truncated: it ends at line ${number}, before its checksum.`);
  }
  if (checksum !== hash.digest('hex')) throw altered('its checksum does not match');
  return { ...head, ...counts };
}

/** Looks at the first bytes only, since a wrong file may be one endless line. */
async function openBackup(path: string): Promise<FileHandle> {
  const found = await stat(path).catch(({ code, message }: NodeJS.ErrnoException) => {
    throw new Error(code === 'ENOENT' ? `There is no file ${path}.` : message);
  });
  if (!found.isFile()) throw new Error(`${path} is not a regular file.`);
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(100), 0, 100, 0);
  const problem = problemWithOpening(buffer.subarray(0, bytesRead));
  if (!problem) return file;
  await file.close();
  throw new Error(`${path} ${problem}`);
}

function problemWithOpening(bytes: Buffer): string | undefined {
  if (bytes.length === 0) return 'is empty.';
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) return 'is compressed. Unpack it with gunzip first.';
  const version = OPENING.exec(bytes.toString())?.[1];
  if (version === undefined) return 'is not a backup as "portcullis backup" writes it.';
  if (Number(version) <= FORMAT_VERSION) return undefined;
  return `has backup format ${version}, from a newer Portcullis. Restore it with that version.`;
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    // The parser's message would quote the line, which may hold a secret.
    return undefined;
  }
}

import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';

/** Reads a file, or standard input for `-`. */
export async function readInput(file: string): Promise<Buffer> {
  try {
    return await buffer(file === '-' ? process.stdin : createReadStream(file));
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const known = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' }[code ?? ''];
    throw new Error(`Cannot read ${file}: ${known ?? message}.`, { cause });
  }
}

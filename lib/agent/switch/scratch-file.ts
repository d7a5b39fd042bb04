import { randomUUID } from 'node:crypto';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Lends a nameless file, from the first folder with room, so that a full disk stops no flow. */
export async function withScratchFile<Result>(
  folders: readonly string[],
  content: string,
  use: (descriptor: number) => Promise<Result>,
): Promise<Result> {
  const causes: string[] = [];
  for (const folder of [...folders, '/dev/shm', tmpdir()]) {
    const file = await write(folder, content).catch(({ code }: NodeJS.ErrnoException) => {
      causes.push(`${folder}: ${code}`);
    });
    if (file) return use(file.fd).finally(() => file.close());
  }
  throw new Error(`No folder takes the input for ovs-ofctl (${causes.join(', ')}).`);
}

async function write(folder: string, content: string): Promise<FileHandle> {
  const path = join(folder, `${randomUUID()}.flows`);
  const file = await open(path, 'wx+', 0o600);
  try {
    await rm(path);
    await file.writeFile(content);
    return file;
  } catch (error) {
    await file.close();
    throw error;
  }
}

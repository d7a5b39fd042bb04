import { randomUUID } from 'node:crypto';
import { lstat, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

import { type BackupSummary, readBackup } from './read';

/** The file appears only once it is whole, on the disk, and has been read back. */
export async function saveBackup(
  path: string,
  content: AsyncIterable<string | Buffer>,
): Promise<BackupSummary> {
  // Renaming would replace a device or a link, such as /dev/stdout, and not write to it.
  const former = await lstat(path).catch(() => undefined);
  if (former && !former.isFile()) throw new Error(`${path} is not a regular file.`);

  const draftPath = join(dirname(path), `.portcullis-${randomUUID()}.partial`);
  const draft = await open(draftPath, 'wx', 0o600).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(`Cannot write in the folder ${dirname(path)} (${code}).`);
  });
  try {
    await writeFile(draft, content);
    await draft.sync();
    const summary = await readBackup(draftPath);
    await rename(draftPath, path);
    const folder = await open(dirname(path));
    await folder.sync().finally(() => folder.close());
    return summary;
  } finally {
    await draft.close();
    await rm(draftPath, { force: true });
  }
}

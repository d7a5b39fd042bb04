import { open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';

/** Leaves the old content or the new, whenever the power fails. One writer at a time. */
export async function writeAtomically(path: string, content: string): Promise<void> {
  const draft = await open(`${path}.draft`, 'w', 0o600);
  try {
    await draft.writeFile(content);
    await draft.sync();
  } catch (error) {
    // Half a draft would hold on to the little room that there is.
    await rm(`${path}.draft`, { force: true });
    throw error;
  } finally {
    await draft.close();
  }
  await rename(`${path}.draft`, path);
  const folder = await open(dirname(path));
  await folder.sync().finally(() => folder.close());
}

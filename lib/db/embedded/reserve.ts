// A file that only holds room. When the disk fills, the database writes into that room, so that it
// can go on serving reads and removing expired rules.
import { randomBytes } from 'node:crypto';
import { statSync, truncateSync } from 'node:fs';
import { appendFile, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';

const MIB = 2 ** 20;
/** One segment of the write-ahead log, and half as much for the tables. */
const RESERVE_BYTES = 24 * MIB;
/** Whatever filled the disk takes what we free and do not use at once. */
const STEP_BYTES = MIB / 16;

function sizeOf(directory: string): number {
  return statSync(`${directory}.reserve`, { throwIfNoEntry: false })?.size ?? 0;
}

/** Frees a little of the reserve of the database in `directory`. False if none is left. */
export function spendReserve(directory: string): boolean {
  const size = sizeOf(directory);
  if (size > 0) truncateSync(`${directory}.reserve`, Math.max(size - STEP_BYTES, 0));
  return size > 0;
}

/** Makes the reserve whole if the disk has room for that and more, and says whether it has. */
export async function fillReserve(directory: string): Promise<boolean> {
  const { bsize, bavail, bfree, blocks } = await statfs(dirname(directory));
  // Root may use the blocks that are kept from others. Some filesystems tell no size at all.
  const free = blocks === 0 ? Infinity : bsize * (process.getuid?.() === 0 ? bfree : bavail);
  const missing = Math.max(RESERVE_BYTES - sizeOf(directory), 0);
  if (free < missing + MIB) return false;
  // Zeros would hold nothing on a filesystem that compresses.
  const noise = missing > 0 ? randomBytes(MIB) : Buffer.alloc(0);
  for (let left = missing; left > 0; left -= MIB) {
    await appendFile(`${directory}.reserve`, noise.subarray(0, left), { mode: 0o600 });
  }
  return true;
}

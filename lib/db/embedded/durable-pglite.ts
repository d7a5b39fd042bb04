import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';

import { spendReserve } from './reserve';

/** The parts of Emscripten's file system that our patches touch. */
interface EmscriptenNodeFs {
  stream_ops: {
    fsync?(stream: { nfd?: number; node: unknown }): number;
    write(
      stream: unknown,
      bytes: Int8Array,
      offset: number,
      length: number,
      position: number,
    ): number;
  };
  realPath(node: unknown): string;
  tryFSOperation<Result>(operation: () => Result): Result;
}

// PGlite starts with -F (fsync off), and its fdatasync does nothing.
const START_PARAMETERS = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
  ...['-c', 'fsync=on', '-c', 'wal_sync_method=fsync'],
];

/** Stock PGlite never passes an fsync to the kernel. This reaches into it, hence the exact pin. */
class SyncingNodeFs extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...args);
    emscriptenOpts.preRun?.push((module) => {
      const nodeFs = module.NODEFS as unknown as EmscriptenNodeFs;
      addFsync(nodeFs);
      addReserve(nodeFs, this.rootDir);
    });
    return { emscriptenOpts };
  }
}

function addFsync(nodeFs: EmscriptenNodeFs): void {
  nodeFs.stream_ops.fsync = ({ nfd, node }) => {
    nodeFs.tryFSOperation(() => {
      if (nfd === undefined) syncPath(nodeFs.realPath(node));
      else fs.fsyncSync(nfd);
    });
    return 0;
  };
}

/** PostgreSQL hears of a full disk only once the reserve is spent. */
function addReserve(nodeFs: EmscriptenNodeFs, directory: string): void {
  const { tryFSOperation } = nodeFs;
  const { write } = nodeFs.stream_ops;
  nodeFs.tryFSOperation = (operation) =>
    tryFSOperation(() => {
      for (;;) {
        try {
          return operation();
        } catch (error) {
          const { code } = error as NodeJS.ErrnoException;
          if ((code !== 'ENOSPC' && code !== 'EDQUOT') || !spendReserve(directory)) throw error;
        }
      }
    });
  // It takes a short write for a full disk too.
  nodeFs.stream_ops.write = (stream, bytes, offset, length, position) => {
    let done = 0;
    while (done < length)
      done += write(stream, bytes, offset + done, length - done, position + done);
    return done;
  };
}

/** Opens or creates a database whose commits reach the disk. The caller holds the lock. */
export async function openDurablePglite(directory: string): Promise<PGlite> {
  // The marker says "unfinished" rather than "finished", so that losing it can never erase data.
  const marker = `${directory}.unfinished`;
  const isNew = fs.existsSync(marker) || !fs.existsSync(directory);
  if (isNew) {
    fs.writeFileSync(marker, '');
    syncPath(dirname(marker));
    fs.rmSync(directory, { recursive: true, force: true });
    fs.mkdirSync(directory, { mode: 0o700 });
  }

  const database = await PGlite.create({
    fs: new SyncingNodeFs(directory),
    startParams: START_PARAMETERS,
  });
  fs.chmodSync(directory, 0o700);

  if (isNew) {
    for (const path of fs.readdirSync(directory, { recursive: true, encoding: 'utf8' })) {
      syncPath(join(directory, path));
    }
    syncPath(directory);
    fs.rmSync(marker);
    syncPath(dirname(marker));
  }
  return database;
}

function syncPath(path: string): void {
  const descriptor = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, symlink } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';

export interface DirectoryLock {
  /** Takes the connections that other processes make with `callHolder`, those that wait too. */
  answerWith(answer: (socket: Socket) => void): void;
  release(): Promise<void>;
}

/** A socket's whole path may have 103 bytes on macOS; this leaves room for the file name. */
const MAX_SOCKET_FOLDER_BYTES = 70;
const ATTEMPTS = 8;

/**
 * Keeps other processes out of a directory until released, or until this process ends in any way.
 *
 * Node has no flock, so a claim is a listening Unix socket, which the kernel closes with its
 * process. Each contender publishes a claim under a name of its own and only then looks for
 * others. Of any two, at least one therefore sees the other, and no claim is ever taken over.
 */
export async function lockDirectory(directory: string): Promise<DirectoryLock> {
  const folder = resolve(directory, 'lock');
  await mkdir(folder, { recursive: true, mode: 0o700 });

  return withShortPath(folder, async (shortFolder) => {
    for (let attempt = 1; ; attempt++) {
      const name = `${process.pid}-${randomBytes(6).toString('hex')}.sock`;
      const claim = await publishClaim(folder, shortFolder, name);
      const rival = await findRival(shortFolder, name);
      if (!rival) return claim;

      await claim.release();
      if (attempt === ATTEMPTS) {
        throw new Error(
          `The data directory ${directory} is in use by process ${parseInt(rival)}. ` +
            'Stop that process, or choose another directory.',
        );
      }
      // Two that start together may both have stepped back.
      await delay(randomInt(10, 100));
    }
  });
}

/** Connects to the process that holds the directory, if one does. It changes nothing there. */
export async function callHolder(
  directory: string,
): Promise<{ pid: number; socket: Socket } | undefined> {
  const folder = resolve(directory, 'lock');
  if (!existsSync(folder)) return undefined;
  return withShortPath(folder, async (shortFolder) => {
    for (const name of await readdir(folder)) {
      const socket = name.endsWith('.sock') && (await dial(join(shortFolder, name)));
      if (socket) return { pid: parseInt(name), socket };
    }
    return undefined;
  });
}

async function publishClaim(
  folder: string,
  shortFolder: string,
  name: string,
): Promise<DirectoryLock> {
  const callers = new Set<Socket>();
  let answer: ((socket: Socket) => void) | undefined;
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    callers.add(socket.unref());
    socket.on('error', () => {}).on('close', () => callers.delete(socket));
    answer?.(socket);
  }).unref();
  // Between bind and listen a socket looks stale, so it gets its real name afterwards.
  const draft = join(shortFolder, `${name}.new`);
  await once(server.listen(draft), 'listening');
  await rename(draft, join(folder, name));
  return {
    answerWith(given) {
      answer = (socket) => given(socket.resume());
      callers.forEach(answer);
    },
    async release() {
      await rm(join(folder, name), { force: true });
      server.close();
      for (const socket of callers) socket.destroy();
    },
  };
}

/** Gives the name of another live claim, and clears away the dead ones that it meets. */
async function findRival(folder: string, ownName: string): Promise<string | undefined> {
  for (const name of await readdir(folder)) {
    if (name === ownName || !name.endsWith('.sock')) continue;
    if (await isAlive(join(folder, name))) return name;
    await rm(join(folder, name), { force: true });
  }
  return undefined;
}

async function isAlive(path: string): Promise<boolean> {
  // Any doubt, such as the full backlog of a stopped process, counts as alive.
  return dial(path).then(
    (socket) => socket?.destroy() !== undefined,
    () => true,
  );
}

/** Gives undefined if the claim is surely dead. */
async function dial(path: string): Promise<Socket | undefined> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ECONNREFUSED' || code === 'ENOENT' || code === 'ENOTSOCK') return undefined;
    throw error;
  }
}

async function withShortPath<T>(folder: string, use: (path: string) => Promise<T>): Promise<T> {
  if (Buffer.byteLength(folder) <= MAX_SOCKET_FOLDER_BYTES) return use(folder);
  // TMPDIR can itself be too long.
  const scratch = await mkdtemp('/tmp/portcullis-lock-');
  try {
    await symlink(folder, join(scratch, 'link'));
    return await use(join(scratch, 'link'));
  } finally {
    await rm(scratch, { recursive: true });
  }
}

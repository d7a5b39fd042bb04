import { setMaxListeners } from 'node:events';
import { readdirSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { generate } from './build';
import { startProgram, Stopped } from './processes';
import { isSource } from './steps';
import { LAB_REQUIREMENTS, offerPackages } from './system-packages';

/** Next reloads app/ and components/ by itself. The server around it is built from these. */
const SERVER_FOLDERS = ['lib', 'prisma'];
const SERVER_FILE = /\.(tsx?|prisma|sql)$/;

/** Runs the demo from source, and restarts it when the server's code changes. */
export async function dev(args: string[]): Promise<void> {
  await offerPackages(LAB_REQUIREMENTS);
  let flags = args;
  while (await serveUntilChange(flags)) flags = args.filter((flag) => flag !== '--reset');
}

/** Says whether to start again. */
async function serveUntilChange(flags: string[]): Promise<boolean> {
  const watching = new AbortController();
  const changed = nextChange(watching.signal);
  try {
    await generate().catch((error: Error) => {
      if (error instanceof Stopped) throw error;
      console.error(error.message);
    });
    const command = ['--import', 'tsx', 'lib/cli/main.ts', 'demo', '--dev', ...flags];
    const server = startProgram(process.execPath, command);
    const first = await Promise.race([changed, server.exitCode]);
    if (typeof first === 'string' && !server.interruption()) {
      console.log(`==> Restarting, since ${first} changed`);
      server.stop();
    }

    const exitCode = await server.exitCode;
    if (server.interruption() || first === 0) {
      process.exitCode = exitCode;
      return false;
    }
    if (first === exitCode) {
      console.log('==> The server failed. It starts again when a file changes.');
      await changed;
    }
    return true;
  } finally {
    watching.abort();
  }
}

/** Watches folder by folder: Node's recursive watch on Linux loses a file that an editor replaces. */
function nextChange(signal: AbortSignal): Promise<string> {
  const folders = SERVER_FOLDERS.flatMap((root) => [
    root,
    ...readdirSync(root, { recursive: true, encoding: 'utf8' }).map((path) => join(root, path)),
  ]).filter((path) => isSource(path) && statSync(path, { throwIfNoEntry: false })?.isDirectory());

  setMaxListeners(folders.length, signal);
  return new Promise((resolve) => {
    for (const folder of folders) {
      watch(folder, { signal }, (_event, name) => {
        const path = join(folder, name ?? '');
        if (SERVER_FILE.test(path) && isSource(path)) resolve(path);
      });
    }
  });
}

import { once } from 'node:events';
import { mkdir, mkdtemp } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** A socket's whole path may have 107 bytes; this leaves room for the daemons' file names. */
const MAX_BYTES = 75;

/** Makes the folder for a lab's sockets, databases and logs: the one asked for, or a temporary one. */
export async function prepareLabDirectory(requested?: string): Promise<string> {
  if (requested === undefined) {
    const fits = Buffer.byteLength(join(tmpdir(), 'portcullis-lab-XXXXXX')) <= MAX_BYTES;
    return mkdtemp(join(fits ? tmpdir() : '/tmp', 'portcullis-lab-'));
  }

  const dir = resolve(requested);
  if (Buffer.byteLength(dir) > MAX_BYTES) {
    throw new Error(`The lab's folder ${dir} is too long for Unix sockets (${MAX_BYTES} bytes).`);
  }
  if (await isListening(join(dir, 'db.sock'))) {
    throw new Error(`Another lab or switch is running in ${dir}.`);
  }
  await mkdir(dir, { recursive: true, mode: 0o700 });
  return dir;
}

function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

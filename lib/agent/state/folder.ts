import { randomUUID } from 'node:crypto';
import { mkdir, open, readFile, rename, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { OBJECT_IDS } from '@/lib/compile/openflow/cookie';
import { checkValue } from '@/lib/formats/documents';

import { runProgram } from '../run-program';
import { FORMAT_VERSION, type HostState, hostStateSchema } from './schema';

export const STATE_FILE = 'state.json';
const LOCK_SECONDS = 120;
const TIMED_OUT = 1;

/** Leaves the old content or the new, whenever the power fails. One writer at a time. */
export async function writeAtomically(path: string, content: string): Promise<void> {
  const draft = await open(`${path}.draft`, 'w', 0o600);
  try {
    await draft.writeFile(content);
    await draft.sync();
  } finally {
    await draft.close();
  }
  await rename(`${path}.draft`, path);
  const folder = await open(dirname(path));
  await folder.sync().finally(() => folder.close());
}

/** What a host is to enforce, shared by its agent and by `--local` commands. */
export class StateFolder {
  readonly dir: string;
  /** Spares parsing, and keeps objects' identities, by which their flows are cached. */
  private known: { text: string; state: HostState } | undefined;

  constructor(dir: string) {
    this.dir = resolve(dir);
  }

  /** The lock belongs to the open file, so the kernel frees it however this process ends. */
  async withLock<Result>(work: () => Promise<Result>): Promise<Result> {
    await mkdir(this.dir, { recursive: true, mode: 0o700 });
    const lock = await open(join(this.dir, 'lock'), 'a', 0o600);
    try {
      const args = ['--exclusive', '--wait', String(LOCK_SECONDS), '3'];
      await runProgram('flock', args, { descriptor: lock.fd }).catch((error: Error) => {
        if (!error.message.endsWith(`exit code ${TIMED_OUT}`)) throw error;
        throw new Error(`Another process has held ${this.dir} for ${LOCK_SECONDS} s.`);
      });
      return await work();
    } finally {
      await lock.close();
    }
  }

  /** Rejects if the file is damaged: taking that for "no objects" would unguard every port. */
  async read(): Promise<HostState> {
    const path = join(this.dir, STATE_FILE);
    const text = await readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
    });
    if (text === undefined) {
      this.known = undefined;
      return emptyState();
    }
    if (this.known?.text !== text) this.known = { text, state: parseState(path, text) };
    return this.known.state;
  }

  /** Differs after every write, by any process. It needs no lock, and costs less than a read. */
  stamp(): Promise<string> {
    return stat(join(this.dir, STATE_FILE), { bigint: true }).then(
      ({ ino, size, ctimeNs }) => `${ino} ${size} ${ctimeNs}`,
      () => 'absent',
    );
  }

  async write(state: HostState): Promise<void> {
    if (isDeepStrictEqual(this.known?.state, state)) return;
    const text = `${JSON.stringify(state)}\n`;
    await writeAtomically(join(this.dir, STATE_FILE), text);
    this.known = { text, state };
  }
}

function emptyState(): HostState {
  return {
    version: FORMAT_VERSION,
    folderId: randomUUID(),
    lastObjectId: OBJECT_IDS.last,
    managed: null,
    objects: [],
    bridges: [],
  };
}

function parseState(path: string, text: string): HostState {
  const damaged = (cause: string): Error =>
    new Error(`${path} is damaged (${cause}). No flow was changed; restore it from a backup.`);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw damaged('it is not JSON');
  }
  const { version } = Object(value) as { version?: unknown };
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw new Error(`${path} has format ${version}, which needs a newer Portcullis.`);
  }
  const checked = checkValue(hostStateSchema, value);
  if (checked.ok) return checked.value;
  throw damaged(`${checked.problems[0]?.field}: ${checked.problems[0]?.message}`);
}

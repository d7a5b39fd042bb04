import { createHash, randomUUID } from 'node:crypto';
import { mkdir, open, readFile, rm, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { z } from 'zod';

import { OBJECT_IDS } from '@/lib/compile/openflow/cookie';
import { checkValue } from '@/lib/formats/documents';

import { runProgram } from '../run-program';
import { FORMAT_VERSION, type HostState, hostStateSchema } from './schema';
import { writeAtomically } from './write-atomically';

export const STATE_FILE = 'state.json';
const LOCK_SECONDS = 120;
const TIMED_OUT = 1;
const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the disk is read-only',
};

/** A state that the folder would not take. It stands for as long as the file stays as it was. */
interface Unsaved {
  /** A digest of that file. */
  replaces: string;
  problem: string;
  state: HostState;
}

/** What a host is to enforce, shared by its agent and by `--local` commands. */
export class StateFolder {
  readonly dir: string;
  /** Holds an unsaved state until the host restarts, for other processes and for the next agent. */
  private readonly sparePath: string;
  /** Spares parsing, and keeps objects' identities, by which their flows are cached. */
  private known: { text: string; state: HostState } | undefined;
  private unsaved: Unsaved | undefined;
  private spareText: string | undefined;
  private unsavedChanges = 0;

  constructor(dir: string, spareDir: string) {
    this.dir = resolve(dir);
    this.sparePath = join(spareDir, `portcullis-${digestOf(this.dir)}.json`);
  }

  /** Why the latest state is not on the disk, if it is not. */
  get problem(): string | null {
    return this.unsaved?.problem ?? null;
  }

  /** A host that started from the file would enforce something else. */
  get lacksObjects(): boolean {
    const enforced = (state?: HostState): unknown => [state?.objects, state?.shared, state?.closed];
    const { unsaved, known } = this;
    return !!unsaved && !isDeepStrictEqual(enforced(unsaved.state), enforced(known?.state));
  }

  /** The lock belongs to the open file, so the kernel frees it however this process ends. */
  async withLock<Result>(work: () => Promise<Result>): Promise<Result> {
    await mkdir(this.dir, { recursive: true, mode: 0o700 });
    const path = join(this.dir, 'lock');
    // A disk that is read-only, or has no room for a new file, can still be locked.
    const lock = await open(path, 'a', 0o600)
      .catch(() => open(path))
      .catch(() => open(this.dir));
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
    if (text === undefined) this.known = undefined;
    else if (this.known?.text !== text) this.known = { text, state: parseState(path, text) };

    const spare = await readFile(this.sparePath, 'utf8').catch(() => undefined);
    if (spare && spare !== this.spareText) this.unsaved = parseSpare(spare) ?? this.unsaved;
    this.spareText = spare;
    if (this.unsaved && this.unsaved.replaces !== digestOf(text ?? '')) await this.dropUnsaved();
    return this.unsaved?.state ?? this.known?.state ?? emptyState();
  }

  /** Differs after every change, by any process. It needs no lock, and costs less than a read. */
  async stamp(): Promise<string> {
    const stamps = [join(this.dir, STATE_FILE), this.sparePath].map((path) =>
      stat(path, { bigint: true }).then(
        ({ ino, size, ctimeNs }) => `${ino} ${size} ${ctimeNs}`,
        () => 'absent',
      ),
    );
    return [...(await Promise.all(stamps)), this.unsavedChanges].join();
  }

  /** Saves the state, or rejects and changes nothing. */
  async write(state: HostState): Promise<void> {
    if (!isDeepStrictEqual(this.known?.state, state)) {
      const text = `${JSON.stringify(state)}\n`;
      await writeAtomically(join(this.dir, STATE_FILE), text).catch(
        ({ code = '', message }: NodeJS.ErrnoException) => {
          throw new Error(`The state cannot be saved in ${this.dir}: ${CAUSES[code] ?? message}.`);
        },
      );
      this.known = { text, state };
    }
    if (this.unsaved) await this.dropUnsaved();
  }

  /** Makes this the state that `read` gives, even if it cannot be saved. `problem` then says why. */
  async keep(state: HostState): Promise<void> {
    try {
      await this.write(state);
    } catch (error) {
      const replaces = digestOf(this.known?.text ?? '');
      const unsaved = { replaces, problem: (error as Error).message, state };
      if (isDeepStrictEqual(unsaved, this.unsaved)) return;
      await this.dropUnsaved();
      this.unsaved = unsaved;
      this.spareText = JSON.stringify(unsaved);
      // Without it, the next process finds the file outdated, and shuts the server's ports.
      await writeAtomically(this.sparePath, this.spareText).catch(() => {});
    }
  }

  private async dropUnsaved(): Promise<void> {
    this.unsaved = undefined;
    this.unsavedChanges++;
    await rm(this.sparePath, { force: true }).catch(() => {});
  }
}

function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

const unsavedSchema = z.object({
  replaces: z.string(),
  problem: z.string(),
  state: hostStateSchema,
});

function parseSpare(text: string): Unsaved | undefined {
  try {
    return unsavedSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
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

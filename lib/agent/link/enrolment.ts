import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';

import { z } from 'zod';

import type { Standing } from '@/lib/formats/agent-protocol';

import { writeAtomically } from '../state/write-atomically';

const FILE = 'enrolment.json';
const RETRY_MS = 1000;

/** Whose the state folder is. Generations are compared only within one `id`. */
const enrolment = z.object({ id: z.string(), installation: z.string(), host: z.string() });

export type Enrolment = z.infer<typeof enrolment>;

export async function readEnrolment(stateDir: string): Promise<Enrolment | undefined> {
  const path = join(stateDir, FILE);
  try {
    return enrolment.parse(JSON.parse(await readFile(path, 'utf8')));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new Error(`${path} cannot be read. Start the agent once with --re-enrol.`);
  }
}

export function newEnrolment({ installation, host }: Standing): Enrolment {
  return { id: randomUUID(), installation, host };
}

/** A full disk must not keep the server's guards away, so this tries until it works or is called off. */
export async function saveEnrolment(
  stateDir: string,
  fresh: Enrolment,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    try {
      return await writeAtomically(join(stateDir, FILE), `${JSON.stringify(fresh)}\n`);
    } catch {
      await delay(RETRY_MS, null, { signal }).catch(() => {});
    }
  }
}

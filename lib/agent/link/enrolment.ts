import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

import { z } from 'zod';

import type { Standing } from '@/lib/formats/agent-protocol';

import { writeAtomically } from '../state/folder';

const FILE = 'enrolment.json';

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

export async function enrol(
  stateDir: string,
  { installation, host }: Standing,
): Promise<Enrolment> {
  const fresh = { id: randomUUID(), installation, host };
  await writeAtomically(join(stateDir, FILE), `${JSON.stringify(fresh)}\n`);
  return fresh;
}

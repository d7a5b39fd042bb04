import type { Db } from '@/lib/db/database';

import type { Term } from '../leadership';

/** Who last wrote our rows, and from which state of the database. Kept in NB_Global. */
export interface Stamp extends Term {
  readonly generation: number;
}

function keysOf(installationId: string): { epoch: string; generation: string } {
  const prefix = `portcullis:${installationId}`;
  return { epoch: `${prefix}:epoch`, generation: `${prefix}:generation` };
}

export function stampLabels(installationId: string, stamp: Stamp): Record<string, string> {
  const keys = keysOf(installationId);
  return {
    [keys.epoch]: `${stamp.epoch}/${stamp.token}`,
    [keys.generation]: String(stamp.generation),
  };
}

export function readStamp(
  installationId: string,
  labels: ReadonlyMap<string, string> | undefined,
): Stamp | undefined {
  const keys = keysOf(installationId);
  const term = labels?.get(keys.epoch);
  if (term === undefined) return undefined;
  const [epoch, token = ''] = term.split('/');
  return { epoch: Number(epoch), token, generation: Number(labels?.get(keys.generation)) };
}

/**
 * Whether our database has been through the state that the stamp names. One restored from a backup
 * has not, however far its own counters have run since: the term is unknown to it, or ended sooner.
 */
export async function isInOurHistory(db: Db, stamp: Stamp): Promise<boolean> {
  const term = await db.epoch.findFirst({ where: { token: stamp.token } });
  if (!term) return false;
  const next = await db.epoch.findUnique({ where: { number: term.number + 1 } });
  const last = next?.first_generation ?? (await db.installation.findFirstOrThrow()).generation;
  return stamp.generation <= Number(last);
}

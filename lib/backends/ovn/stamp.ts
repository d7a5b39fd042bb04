import type { Term } from '../history';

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

export function stampedInstallations(labels: ReadonlyMap<string, string> | undefined): string[] {
  return [...(labels?.keys() ?? [])].flatMap(
    (key) => /^portcullis:(.+):epoch$/.exec(key)?.[1] ?? [],
  );
}

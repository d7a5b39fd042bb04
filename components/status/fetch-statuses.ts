import type { BackendHealth, Status, Subject } from '@/lib/enforce/types';

const SUBJECTS_PER_REQUEST = 100;
const TIMEOUT_MS = 8000;

interface Reply {
  statuses: Record<string, Status>;
  health: BackendHealth;
}

export interface Snapshot extends Reply {
  asked: ReadonlySet<string>;
}

export function keyOf({ kind, id }: Subject): string {
  return `${kind}:${id}`;
}

/** Gives null on failure rather than throwing, so that no cache keeps the last good answer. */
export async function fetchStatuses(keys: readonly string[]): Promise<Snapshot | null> {
  try {
    const snapshot = { ...(await fetchBatch(keys, 0)), asked: new Set(keys) };
    for (let start = SUBJECTS_PER_REQUEST; start < keys.length; start += SUBJECTS_PER_REQUEST) {
      Object.assign(snapshot.statuses, (await fetchBatch(keys, start)).statuses);
    }
    return snapshot;
  } catch {
    return null;
  }
}

async function fetchBatch(keys: readonly string[], start: number): Promise<Reply> {
  const batch = keys.slice(start, start + SUBJECTS_PER_REQUEST);
  const query = new URLSearchParams(batch.map((key) => ['subject', key]));
  const response = await fetch(`/api/v1/status?${query}`, {
    cache: 'no-store',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`The status request gave ${response.status}.`);
  return (await response.json()) as Reply;
}

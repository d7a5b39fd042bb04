import { apiUrl } from '@/components/shell/project-api';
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

/** Why the page cannot know any status. */
export type Loss = 'no answer' | 'no role';

class NoRole extends Error {}

/** Gives a failure rather than throwing it, so that no cache keeps the last good answer. */
export async function fetchStatuses(
  projectId: string,
  keys: readonly string[],
): Promise<Snapshot | Loss> {
  try {
    const snapshot = { ...(await fetchBatch(projectId, keys, 0)), asked: new Set(keys) };
    for (let start = SUBJECTS_PER_REQUEST; start < keys.length; start += SUBJECTS_PER_REQUEST) {
      Object.assign(snapshot.statuses, (await fetchBatch(projectId, keys, start)).statuses);
    }
    return snapshot;
  } catch (error) {
    return error instanceof NoRole ? 'no role' : 'no answer';
  }
}

async function fetchBatch(
  projectId: string,
  keys: readonly string[],
  start: number,
): Promise<Reply> {
  const batch = keys.slice(start, start + SUBJECTS_PER_REQUEST);
  const query = batch.map((key) => ['subject', key]);
  const response = await fetch(apiUrl(projectId, '/status', query), {
    cache: 'no-store',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.status === 403) throw new NoRole();
  if (!response.ok) throw new Error(`The status request gave ${response.status}.`);
  return (await response.json()) as Reply;
}

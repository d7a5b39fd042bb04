import { apiUrl } from '@/components/session/project-api';
import type { ShownProjectId } from '@/lib/auth/project-url';
import type { BackendHealth, Status } from '@/lib/backends/types';
import type { Subject } from '@/lib/model/subject';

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
export type Loss = 'no answer' | 'no role' | 'signed out';

const LOSS_OF_STATUS: Record<number, Loss> = { 401: 'signed out', 403: 'no role' };

class Refused extends Error {
  constructor(readonly status: number) {
    super(`The status request gave ${status}.`);
  }
}

/** Gives a failure rather than throwing it, so that no cache keeps the last good answer. */
export async function fetchStatuses(
  projectId: ShownProjectId,
  keys: readonly string[],
): Promise<Snapshot | Loss> {
  try {
    const snapshot = { ...(await fetchBatch(projectId, keys, 0)), asked: new Set(keys) };
    for (let start = SUBJECTS_PER_REQUEST; start < keys.length; start += SUBJECTS_PER_REQUEST) {
      Object.assign(snapshot.statuses, (await fetchBatch(projectId, keys, start)).statuses);
    }
    return snapshot;
  } catch (error) {
    return (error instanceof Refused && LOSS_OF_STATUS[error.status]) || 'no answer';
  }
}

async function fetchBatch(
  projectId: ShownProjectId,
  keys: readonly string[],
  start: number,
): Promise<Reply> {
  const batch = keys.slice(start, start + SUBJECTS_PER_REQUEST);
  const query = batch.map((key) => ['subject', key]);
  const response = await fetch(apiUrl(projectId, '/status', query), {
    cache: 'no-store',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok) throw new Refused(response.status);
  return (await response.json()) as Reply;
}

import pLimit, { type LimitFunction } from 'p-limit';

import type { Store } from './types';

/** Bounds the tasks that run at once, so that no project takes all the turns. */
export function fairTurns(most: {
  inProject: number;
  inAll: number;
}): <T>(projectId: string, task: () => Promise<T>) => Promise<T> {
  const inAll = pLimit(most.inAll);
  const byProject = new Map<string, LimitFunction>();
  return (projectId, task) => {
    const inProject = byProject.get(projectId) ?? pLimit(most.inProject);
    byProject.set(projectId, inProject);
    return inProject(() => inAll(task));
  };
}

/** A project's writes take turns at its lock anyway. The rest of the pool's ten is for reads. */
const WRITES_AT_ONCE = { inProject: 2, inAll: 6 };
const READS_AT_ONCE = { inProject: 3, inAll: Infinity };

/**
 * Makes work queue here and not in the database, where each would hold a connection: those
 * behind one long import would take the whole pool, and every other request would time out.
 */
export function inFairTurns(store: Store): Store {
  const [inTurn, inReadTurn] = [fairTurns(WRITES_AT_ONCE), fairTurns(READS_AT_ONCE)];
  return {
    read: (actor, work) => inReadTurn(actor.projectId, () => store.read(actor, work)),
    write: (actor, work, options) =>
      inTurn(actor.projectId, () => store.write(actor, work, options)),
    preview: (actor, work) => inTurn(actor.projectId, () => store.preview(actor, work)),
  };
}

import type { Store } from '@/lib/services/context';

interface Queue {
  running: number;
  waiting: (() => void)[];
}

/** Lets so many tasks run at once for each key, and the others in the order that they came. */
export class Turns {
  private readonly queues = new Map<string, Queue>();

  constructor(private readonly atOnce: number) {}

  async take<T>(key: string, task: () => Promise<T>): Promise<T> {
    const queue = this.queues.get(key) ?? { running: 0, waiting: [] };
    this.queues.set(key, queue);
    if (queue.running < this.atOnce) queue.running++;
    else await new Promise<void>((resolve) => queue.waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = queue.waiting.shift();
      if (next) next();
      else if (--queue.running === 0) this.queues.delete(key);
    }
  }
}

/** Bounds the tasks that run at once, so that no project takes all the turns. */
export function fairTurns(most: {
  inProject: number;
  inAll: number;
}): <T>(projectId: string, task: () => Promise<T>) => Promise<T> {
  const [inProject, inAll] = [new Turns(most.inProject), new Turns(most.inAll)];
  return (projectId, task) => inProject.take(projectId, () => inAll.take('', task));
}

/** A project's writes take turns at its lock anyway. The rest of the pool's ten is for reads. */
const WRITES_AT_ONCE = { inProject: 2, inAll: 6 };

/**
 * Makes writes queue here and not in the database, where each would hold a connection: those
 * behind one long import would take the whole pool, and every other request would time out.
 */
export function queueingWrites(store: Store): Store {
  const inTurn = fairTurns(WRITES_AT_ONCE);
  return {
    read: store.read,
    write: (actor, work, options) =>
      inTurn(actor.projectId, () => store.write(actor, work, options)),
    preview: (actor, work) => inTurn(actor.projectId, () => store.preview(actor, work)),
  };
}

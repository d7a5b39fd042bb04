import type { ObjectKey } from '@/lib/compile/object-key';

import type { Step } from '../follower';
import { Tally } from '../tally';
import type { Directed, DirectedHost, Tracked } from './directed';
import { LiftedPolicies } from './lifted';
import { Removals } from './removals';

/** What is gone maps to undefined. */
export interface Compiled {
  hosts: Map<string, DirectedHost | undefined>;
  objects: Map<string, Directed | undefined>;
}

/** What every agent should hold. */
export class DirectedState {
  readonly hosts = new Map<string, DirectedHost>();
  readonly objects = new Map<string, Tracked>();
  readonly removals = new Removals();
  readonly lifted = new LiftedPolicies();
  private readonly byHost = new Tally<Tracked>();
  private readonly readers = new Tally<Tracked>();

  on(hostId: string): Tracked[] {
    return [...this.byHost.under(hostId).keys()];
  }

  /** The objects, and all that they are compiled from. */
  keys(): ObjectKey[] {
    return this.readers.keys() as ObjectKey[];
  }

  readersOf(key: ObjectKey): Tracked[] {
    return [...this.readers.under(key).keys()];
  }

  /** Gives the hosts that have something to hear. */
  apply({ hosts, objects }: Compiled, { generation, isSingle }: Step): Set<string> {
    const touched = new Set(hosts.keys());
    for (const [id, host] of hosts) {
      if (host) this.hosts.set(id, host);
      else this.hosts.delete(id);
    }
    for (const [id, next] of objects) {
      const previous = this.objects.get(id);
      // Within a longer step it may have changed and changed back, and another server sent both.
      const isSame =
        isSingle &&
        previous?.hostId === next?.hostId &&
        previous?.object?.version === next?.object?.version;
      if (previous) this.count(previous, -1);
      if (previous && previous.hostId !== next?.hostId) this.removals.note(previous, generation);
      if (previous && next) this.lifted.note(previous, next, generation);
      if (next) this.count({ ...next, since: isSame && previous ? previous.since : generation }, 1);
      for (const each of isSame ? [] : [previous, next]) if (each) touched.add(each.hostId);
    }
    return touched;
  }

  private count(tracked: Tracked, step: 1 | -1): void {
    if (step > 0) this.objects.set(tracked.id, tracked);
    else this.objects.delete(tracked.id);
    this.byHost.add(tracked.hostId, tracked, step);
    for (const key of tracked.reads) this.readers.add(key, tracked, step);
  }
}

import { type ObjectKey, objectKey } from '@/lib/compile/object-key';

import type { AgentState, Removal } from '../agent-types';
import { Tally } from '../tally';
import type { DirectedHost, Tracked } from './directed';

interface Entry extends Removal {
  /** Unknown for one that is older than this process. */
  bridge: string | undefined;
  since: number;
  reads: readonly ObjectKey[];
}

interface Desired {
  readonly hosts: ReadonlyMap<string, DirectedHost>;
  readonly objects: ReadonlyMap<string, Tracked>;
}

/** The objects that have been taken from a host, until its agent says that its switch has let go of them. */
export class Removals {
  private readonly entries = new Map<string, Entry>();
  private readonly readers = new Tally<Entry>();

  on(hostId: string): Removal[] {
    return [...this.entries.values()].filter((entry) => entry.hostId === hostId);
  }

  readersOf(key: ObjectKey): Removal[] {
    return [...this.readers.under(key).keys()];
  }

  note({ id, hostId, object, reads }: Tracked, since: number): void {
    if (object) this.add({ id, hostId, name: object.name, bridge: object.bridge, since, reads });
  }

  /** After a start, only the agents' last reports tell what was taken from them. */
  recall(desired: Desired, states: ReadonlyMap<string, AgentState>): void {
    for (const [hostId, { report, generation }] of states) {
      for (const [id, { tap }] of Object.entries(report?.objects ?? {})) {
        const now = desired.objects.get(id);
        if (now?.hostId === hostId) continue;
        const reads = now?.reads ?? [objectKey('interface', id), objectKey('port_security', id)];
        this.add({ id, hostId, name: tap ?? id, bridge: undefined, since: generation, reads });
      }
    }
  }

  /** Forgets those that are confirmed, or whose object or host no longer calls for it. */
  prune(desired: Desired, states: ReadonlyMap<string, AgentState>): void {
    for (const entry of this.entries.values()) {
      const { id, hostId } = entry;
      const isMoot = !desired.hosts.has(hostId) || desired.objects.get(id)?.hostId === hostId;
      if (isMoot || isConfirmed(entry, states.get(hostId))) this.count(entry, -1);
    }
  }

  private add(entry: Entry): void {
    const former = this.entries.get(keyOf(entry));
    if (former) this.count(former, -1);
    this.count(entry, 1);
  }

  private count(entry: Entry, step: 1 | -1): void {
    if (step > 0) this.entries.set(keyOf(entry), entry);
    else this.entries.delete(keyOf(entry));
    for (const key of entry.reads) this.readers.add(key, entry, step);
  }
}

function keyOf({ hostId, id }: Removal): string {
  return `${hostId} ${id}`;
}

function isConfirmed({ id, bridge, since }: Entry, agent: AgentState | undefined): boolean {
  // No agent has ever opened a stream, so none was sent it.
  if (!agent) return true;
  const { report, generation } = agent;
  if (!report || report.problem || generation < since || report.objects[id]) return false;
  return !report.bridges.some(({ name, hasFailed }) => hasFailed && name === (bridge ?? name));
}

import { type ObjectKey, splitKey } from '@/lib/compile/object-key';

import type { DesiredState } from './desired';
import type { Placement } from './southbound';

interface FormerMemberParts {
  desired: DesiredState;
  portName(interfaceId: string): string;
  placementOf(port: string): Placement | undefined;
}

/** The ports that have left a group or a network. They keep its rules until their chassis has heard. */
export class FormerMembers {
  private readonly byHolder = new Map<ObjectKey, Set<string>>();

  constructor(private readonly parts: FormerMemberParts) {}

  get isEmpty(): boolean {
    return this.byHolder.size === 0;
  }

  /** By name. */
  of(holder: ObjectKey): Iterable<string> {
    return this.byHolder.get(holder) ?? [];
  }

  /** Notes who leaves while `change` swaps these objects in the desired state. */
  watch<Result>(keys: Iterable<ObjectKey>, change: () => Result): Result {
    const { desired, portName, placementOf } = this.parts;
    const placed = [...keys].flatMap((key) => {
      const within = key.startsWith('interface:') && desired.object(key)?.within;
      const port = within && portName(splitKey(key).id);
      return port && placementOf(port) ? { key, port, within } : [];
    });
    const result = change();
    for (const { key, port, within } of placed) {
      for (const holder of within) {
        if (desired.object(key)?.within.includes(holder)) continue;
        this.byHolder.set(holder, (this.byHolder.get(holder) ?? new Set<string>()).add(port));
      }
    }
    return result;
  }

  /** `sequence` must cover every departure so far. */
  forgetConfirmed(sequence: number): void {
    for (const [holder, ports] of this.byHolder) {
      for (const port of ports) {
        if ((this.parts.placementOf(port)?.sequence ?? sequence) === sequence) ports.delete(port);
      }
      if (ports.size === 0) this.byHolder.delete(holder);
    }
  }
}

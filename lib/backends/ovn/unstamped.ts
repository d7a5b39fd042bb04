import { type ObjectKey, splitKey } from '@/lib/compile/object-key';
import type { IdSet } from '@/lib/model/context';

import type { Step } from '../follower';

/**
 * Rows that look right, and may yet be overwritten. When a change is made and taken back, the first
 * write can still be on its way: from another server, or on a connection that was given up. Or it has
 * landed, and our copy is behind. Only a stamp from after the change rules that out.
 */
export class UnstampedRows {
  /** By row, the generation that the stamp must reach. */
  private readonly needed = new Map<string, number>();
  private neededByAll = -1;

  /** `stamped` gives the generation of the stamp in our copy of the northbound database. */
  constructor(private readonly stamped: () => number) {}

  /**
   * Call before a step takes effect, with the objects that it compiled and the rows that differ so
   * far, which are undefined while they are not known.
   */
  note(step: Step, compiled: Iterable<ObjectKey>, differing: Iterable<string> | undefined): void {
    const { generation, changed, isSingle } = step;
    if (!changed || !differing) {
      this.needed.clear();
      this.neededByAll = generation;
      return;
    }
    this.forgetSettled();
    for (const uuid of differing) this.needed.set(uuid, generation);
    // Within a longer step, an object may have changed and changed back unseen.
    for (const key of isSingle ? [] : compiled) this.needed.set(splitKey(key).id, generation);
  }

  /** Good for one moment only. While it has every row, it lists only some. */
  now(): IdSet {
    const stamped = this.stamped();
    const has = (uuid: string): boolean => stamped < (this.needed.get(uuid) ?? this.neededByAll);
    return { has, [Symbol.iterator]: () => [...this.needed.keys()].filter(has).values() };
  }

  private forgetSettled(): void {
    const stamped = this.stamped();
    for (const [uuid, needed] of this.needed) {
      if (needed <= stamped) this.needed.delete(uuid);
    }
  }
}

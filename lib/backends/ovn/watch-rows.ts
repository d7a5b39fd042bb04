import { objectKey } from '@/lib/compile/object-key';
import {
  compileMonitorSet,
  compileWatchSlots,
  monitorSetUuid,
  slotOf,
} from '@/lib/compile/ovn/watch';

import type { DesiredState } from './desired';

export const WATCH_SLOTS = 'watch-slots';
export const MONITOR_SET = 'monitor-set';

/** Every status waits for a new slot's rows, so they are made this many at a time. */
const SLOTS_AT_ONCE = 16;

/** Keeps the rows for watching traffic in the desired state while some interface needs them. */
export class WatchRows {
  private readonly usedSlots = new Set<number>();
  /** In no slot, but what operator rules drop there needs the slots' meter. */
  private readonly watchedOpen = new Set<string>();
  private readonly moved = new Set<string>();
  private slots = 0;

  constructor(private readonly desired: DesiredState) {
    desired.onInterface((id) => this.moved.add(id));
  }

  /** Whether drops are reported, and their meter exists. */
  get isWatching(): boolean {
    return this.slots > 0;
  }

  /** Call with the desired rows that have changed. Gives those that it touches. */
  follow(changedRows: Iterable<string>): string[] {
    const { desired, usedSlots } = this;
    const { installationId } = desired;
    const hasPorts = (uuid: string): boolean => desired.elementsOf(uuid, 'ports').size > 0;
    for (const uuid of changedRows) {
      const slot = slotOf(installationId, uuid);
      if (slot && hasPorts(uuid)) usedSlots.add(slot);
      else if (slot) usedSlots.delete(slot);
    }
    for (const id of this.moved) {
      if (desired.object(objectKey('interface', id))?.policed?.isWatchedOpen)
        this.watchedOpen.add(id);
      else this.watchedOpen.delete(id);
    }
    this.moved.clear();
    const touched: string[] = [];
    const highest = Math.max(Math.min(this.watchedOpen.size, 1), ...usedSlots);
    const slots = Math.ceil(highest / SLOTS_AT_ONCE) * SLOTS_AT_ONCE;
    if (slots !== this.slots) {
      this.slots = slots;
      touched.push(...desired.setDerived(WATCH_SLOTS, compileWatchSlots(installationId, slots)));
    }
    const isMonitoring = hasPorts(monitorSetUuid(installationId));
    if (isMonitoring !== (desired.derived(MONITOR_SET) !== undefined)) {
      const rows = isMonitoring ? compileMonitorSet(installationId) : undefined;
      touched.push(...desired.setDerived(MONITOR_SET, rows));
    }
    return touched;
  }
}

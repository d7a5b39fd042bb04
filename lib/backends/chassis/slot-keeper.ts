import { objectKey } from '@/lib/compile/object-key';
import { MOST_SLOTS } from '@/lib/compile/ovn/watch';
import type { Db } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';
import { inTransaction } from '@/lib/db/transaction';
import { groupBy } from '@/lib/policy/group-by';
import { queueKeys } from '@/lib/write/listeners/outbox';

import type { EnrolledChassis, LocatedPort } from '../chassis-types';
import { coalesce } from '../coalesce';
import type { BackendParts } from '../types';
import type { CompiledPort } from './load';
import type { PortBook } from './port-book';

type Slotted = { id: string; slot: number };

export function lacksSlot(compiled: CompiledPort | undefined): boolean {
  return compiled?.port.watch !== undefined && compiled.slot === 0;
}

/** The changes by which one chassis's ports get slots of their own. Those that have one keep it. */
export function assignSlots(ports: readonly Slotted[]): Slotted[] {
  const taken = new Set<number>();
  const wanting = ports.filter(({ slot }) => slot === 0 || taken.size === taken.add(slot).size);
  let free = 0;
  return wanting.flatMap(({ id, slot }, at) => {
    do free++;
    while (taken.has(free));
    if (free <= MOST_SLOTS) return { id, slot: free };
    return slot === 0 ? { id, slot: (at % MOST_SLOTS) + 1 } : [];
  });
}

/** On the server that leads, gives watch slots to the ports whose chassis has an agent that watches. */
export class SlotKeeper {
  private readonly work = coalesce(() => this.assign());
  private mayHaveSlots = true;
  private isClosed = false;

  constructor(
    private readonly parts: BackendParts,
    private readonly book: PortBook,
    private readonly isLeader: () => boolean,
    private readonly locate: () => (EnrolledChassis & { ports: readonly LocatedPort[] })[],
  ) {}

  wake(): void {
    this.work().catch((err) =>
      this.parts.log.warn({ err }, 'Could not give ports their watch slots'),
    );
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.work();
  }

  private async assign(): Promise<void> {
    if (this.isClosed || !this.isLeader()) return;
    const watching = this.locate().filter(({ report }) => report.isWatching);
    if (watching.length === 0 && this.mayHaveSlots) await this.write(clearSlots);
    this.mayHaveSlots = watching.length > 0;
    const changes = watching.flatMap(({ ports }) => {
      const entries = ports.flatMap(({ id, isBound }) =>
        isBound ? { id, ...this.book.get(id) } : [],
      );
      // The book wakes us again once it has them all.
      if (entries.some(({ isStale }) => isStale)) return [];
      return assignSlots(
        entries.flatMap(({ id, compiled }) =>
          compiled?.port.watch ? { id, slot: compiled.slot } : [],
        ),
      );
    });
    if (changes.length > 0) await this.write((db) => setSlots(db, changes));
  }

  /** No user asked for it, and it changes no verdict, so the activity log is not told. */
  private async write(change: (db: Db) => Promise<{ id: string }[]>): Promise<void> {
    const { database, follower, onWritten } = this.parts;
    const generation = await inTransaction(database, async ({ db }) =>
      queueKeys(
        db,
        (await change(db)).map(({ id }) => objectKey('interface', id)),
      ),
    );
    if (generation !== undefined) onWritten(generation);
    await follower.catchUp();
  }
}

function clearSlots(db: Db): Promise<{ id: string }[]> {
  return kysely(db)
    .updateTable('interfaces')
    .set({ watch_slot: 0 })
    .where('watch_slot', '>', 0)
    .returning('id')
    .execute();
}

async function setSlots(db: Db, changes: Slotted[]): Promise<Slotted[]> {
  for (const [slot, same] of groupBy(changes, (change) => change.slot)) {
    await kysely(db)
      .updateTable('interfaces')
      .set({ watch_slot: slot })
      .where('id', '=', anyOf(same.map(({ id }) => id)))
      .execute();
  }
  return changes;
}

import { BACKENDS } from '@/lib/compile/backends';
import { MOST_CONJUNCTIONS } from '@/lib/compile/backends/backend';
import type { Db } from '@/lib/db/database';
import { kysely } from '@/lib/db/query';
import type { Change } from '@/lib/model/change';
import type { Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { sumOf } from '@/lib/policy/sum-of';
import type { Total } from '@/lib/resources/common/switch-loads';
import { onlyDeletes } from './growth';

/** So that no one borrower leaves the others without room. */
const MOST_FOR_BORROWER = MOST_CONJUNCTIONS / 4;
/** Writes that add no more need not wait: `MOST_CONJUNCTIONS` leaves room for 48 of them at once. */
const MOST_WITHOUT_WAITING = 2;

/** A total that a write has raised, and by how much. */
export type Raised = Total & { rise: number };

/**
 * The ACLs of every project on a network share its flows, so their conjunctions add up. `raised` are
 * the totals of one project that the write has raised.
 */
export async function keepSharedNetworksWhole(
  write: Write,
  projectId: string,
  raised: readonly Raised[],
  changes: readonly Change[],
): Promise<void> {
  const { db } = write;
  const byNetwork = raised.toSorted((a, b) => (a.place < b.place ? -1 : 1));
  for (const { meter, place, amount, rise } of byNetwork) {
    if (meter !== 'conjunctions') continue;
    // Of two projects that each fit alone, the second must see the first.
    if (rise > MOST_WITHOUT_WAITING) await write.lock(`conjunctions ${place}`);
    const isBorrowersExcess =
      amount > MOST_FOR_BORROWER &&
      !(await db.network.count({ where: { id: place, project_id: projectId } }));
    const isTooMuch =
      isBorrowersExcess || amount + (await takenByOthers(db, projectId, place)) > MOST_CONJUNCTIONS;
    if (!isTooMuch || onlyDeletes(changes)) continue;

    const limit = isBorrowersExcess
      ? `A project may have ${MOST_FOR_BORROWER} on a network that is shared with it.`
      : `Open vSwitch takes ${MOST_CONJUNCTIONS}, from all of its projects together.`;
    const message =
      `After this change too many ACLs on a shared network could share a flow. ${limit} ` +
      `Put the addresses that get the same ports in one address group, or use another network.`;
    throw new ServiceError('NotEnforceable', message);
  }
}

/** One chassis runs only so many guests, and so holds the ACLs of only so many projects. */
async function takenByOthers(db: Db, projectId: string, networkId: string): Promise<number> {
  const largest = await kysely(db)
    .selectFrom('switch_loads')
    .select(({ fn }) => fn.sum<number>('amount').as('total'))
    .where('meter', '=', 'conjunctions')
    .where('place', '=', networkId)
    .where('project_id', '<>', projectId)
    .groupBy('project_id')
    .orderBy('total', 'desc')
    .limit(BACKENDS.ovn.mostMembers)
    .execute();
  return sumOf(largest, ({ total }) => total);
}

import type { Db } from '@/lib/db/database';
import { ago, kysely } from '@/lib/db/query';

export const DEFAULT_ACTIVITY_DAYS = 365;

/** Small, since an entry takes all its changes along, and the embedded database has one session. */
const ENTRIES_A_BATCH = 100;
const DAY_MS = 86_400_000;

/**
 * Deletes one batch of the entries that are older than `days`, and gives their number. An undo
 * stays for as long as the entry that it took back, which could otherwise be undone again.
 */
export async function pruneActivity(db: Db, days: number): Promise<number> {
  const query = kysely(db);
  const oldest = query
    .selectFrom('activity')
    .select('id')
    .orderBy('sequence')
    .limit(ENTRIES_A_BATCH);
  const old = query
    .selectFrom('activity as entry')
    .select('id')
    .where('id', 'in', oldest)
    .where('at', '<', ago(days * DAY_MS))
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('activity as undone')
            .select('undone.id')
            .whereRef('undone.id', '=', 'entry.undoes'),
        ),
      ),
    )
    .forUpdate()
    .skipLocked();
  return (await query.deleteFrom('activity').where('id', 'in', old).returning('id').execute())
    .length;
}

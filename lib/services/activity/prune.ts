import type { Db } from '@/lib/db/database';

export const DEFAULT_ACTIVITY_DAYS = 365;

/** Small, since an entry takes all its changes along, and the embedded database has one session. */
const ENTRIES_A_BATCH = 100;

/**
 * Deletes one batch of the entries that are older than `days`, and gives their number. An undo
 * stays for as long as the entry that it took back, which could otherwise be undone again.
 */
export function pruneActivity(db: Db, days: number): Promise<number> {
  return db.$executeRaw`
    WITH old AS (
      SELECT id FROM (SELECT id, at FROM activity ORDER BY sequence LIMIT ${ENTRIES_A_BATCH}) AS oldest
      WHERE at < now() - ${days}::int * interval '1 day'
    )
    DELETE FROM activity WHERE id IN (
      SELECT id FROM activity AS entry
      WHERE id IN (SELECT id FROM old)
        AND NOT EXISTS (SELECT FROM activity AS undone WHERE undone.id = entry.undoes)
      FOR UPDATE SKIP LOCKED)`;
}

import type { Db } from '@/lib/db/database';

/** So that an OVN or a host that is restored from its own backup is still known to be from our past. */
export const EARLIER_TERMS_KEPT = 1000;

/**
 * Forgets terms long before the oldest that OVN's stamp names or an agent holds. Checking their
 * history needs that term and the next, however many have begun since. A stamp that we do not know
 * prunes nothing.
 */
export async function pruneEpochs(db: Db, stampToken: string): Promise<void> {
  await db.$executeRaw`
    WITH oldest AS (
      SELECT least(number, (
        SELECT min(number) - 1 FROM epochs
        WHERE first_generation >= (SELECT min(generation) FROM agent_reports WHERE generation >= 0)
      )) AS number
      FROM epochs WHERE token = ${stampToken}
    )
    DELETE FROM epochs WHERE number IN (
      SELECT number FROM epochs
      WHERE number < (SELECT number FROM oldest) - ${EARLIER_TERMS_KEPT}
      FOR UPDATE SKIP LOCKED)`;
}

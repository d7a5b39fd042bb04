import type { Db } from '@/lib/db/database';
import { kysely } from '@/lib/db/query';

/** So that an OVN or a host that is restored from its own backup is still known to be from our past. */
export const EARLIER_TERMS_KEPT = 1000;

/**
 * Forgets terms long before the oldest that OVN's stamp names or an agent holds. Checking their
 * history needs that term and the next, however many have begun since. A stamp that we do not know
 * prunes nothing.
 */
export async function pruneEpochs(db: Db, stampToken: string): Promise<void> {
  const stamped = await db.epoch.findFirst({ where: { token: stampToken } });
  if (!stamped) return;
  const { _min: held } = await db.agentReport.aggregate({
    where: { generation: { gte: 0 } },
    _min: { generation: true },
  });
  const afterAgents =
    held.generation === null
      ? null
      : await db.epoch.findFirst({
          where: { first_generation: { gte: held.generation } },
          orderBy: { number: 'asc' },
        });
  const oldest = Math.min(stamped.number, afterAgents ? afterAgents.number - 1 : Infinity);
  const query = kysely(db);
  const forgotten = query
    .selectFrom('epochs')
    .select('number')
    .where('number', '<', oldest - EARLIER_TERMS_KEPT)
    .forUpdate()
    .skipLocked();
  await query.deleteFrom('epochs').where('number', 'in', forgotten).execute();
}

import type { Db } from '@/lib/db/database';

/** Keeps a statement with 20 columns a row under the 32,767 parameters that Prisma allows. */
const BATCH_SIZE = 1500;

export async function inBatches<Item>(
  items: readonly Item[],
  work: (batch: Item[], done: number) => Promise<void>,
): Promise<void> {
  for (let done = 0; done < items.length; done += BATCH_SIZE) {
    await work(items.slice(done, done + BATCH_SIZE), done);
  }
}

/**
 * Inserts whole rows, keyed by column name, as one JSON parameter a batch. `createMany` spends far
 * more on building its statement than the database does on running it. No default is applied.
 */
export function insertRows(
  db: Db,
  table: 'activity_changes' | 'securitygrouprules',
  rows: readonly object[],
): Promise<void> {
  const sql = `INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, $1::text::json)`;
  return inBatches(rows, async (batch) => {
    await db.$executeRawUnsafe(sql, JSON.stringify(batch));
  });
}

import type { Db, Prisma } from '@/lib/db/database';

/** Keeps a statement with 20 columns a row under the 32,767 parameters that Prisma allows. */
export const BATCH_SIZE = 1500;

export async function inBatches<Item>(
  items: readonly Item[],
  work: (batch: Item[], done: number) => Promise<void>,
): Promise<void> {
  for (let done = 0; done < items.length; done += BATCH_SIZE) {
    await work(items.slice(done, done + BATCH_SIZE), done);
  }
}

interface Insertable {
  activity: Prisma.ActivityCreateManyInput;
  activity_changes: Prisma.ActivityChangeCreateManyInput;
  interfaces: Prisma.InterfaceCreateManyInput;
  memberships: Prisma.MembershipCreateManyInput;
  security_groups_port_ranges: Prisma.PortRangeCreateManyInput;
  securitygrouprules: Prisma.RuleCreateManyInput;
}

/**
 * Inserts rows as one JSON parameter a batch. `createMany` spends far more on building its
 * statement than the database does on running it. A column that no row sets gets its default.
 */
export function insertRows<Table extends keyof Insertable>(
  { sql }: Db,
  table: Table,
  rows: readonly Insertable[Table][],
): Promise<void> {
  return inBatches(rows, async (batch) => {
    const columns = new Set<string>();
    for (const row of batch) {
      for (const column in row) if (row[column] !== undefined) columns.add(`"${column}"`);
    }
    const list = [...columns].join();
    await sql.built(
      `INSERT INTO ${table} (${list}) SELECT ${list} FROM json_populate_recordset(NULL::${table}, $1::text::json)`,
      JSON.stringify(batch),
    );
  });
}

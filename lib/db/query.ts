import {
  type DatabaseConnection,
  DummyDriver,
  type Expression,
  type Insertable,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type RawBuilder,
  type Selectable,
  sql,
} from 'kysely';

import type { Db } from './database';
import type { Tables } from './generated/kysely/tables';

export type { Tables };

/** Keeps a statement with 20 columns a row under the 32,767 parameters that Prisma allows. */
export const BATCH_SIZE = 1500;

/** PostgreSQL's own count is a bigint. */
export const COUNT = sql<number>`count(*)::int`;

/** For what Prisma cannot say. It sends through `db`, and so runs in that one's transaction. */
export function kysely(db: Db): Kysely<Tables> {
  return new Kysely({
    dialect: {
      createAdapter: () => new PostgresAdapter(),
      createDriver: () => new PrismaDriver(db),
      createIntrospector: (tables) => new PostgresIntrospector(tables),
      createQueryCompiler: () => new PostgresQueryCompiler(),
    },
  });
}

/** Gives rows and no count: a statement that must know what it changed needs `returning`. */
class PrismaDriver extends DummyDriver {
  constructor(private readonly db: Db) {
    super();
  }

  override async acquireConnection(): Promise<DatabaseConnection> {
    return {
      executeQuery: async (query) => ({
        rows: await this.db.$queryRawUnsafe(query.sql, ...query.parameters),
      }),
      streamQuery() {
        throw new Error('Prisma cannot stream rows.');
      },
    };
  }

  override async beginTransaction(): Promise<void> {
    throw new Error('Use inTransaction.');
  }
}

/** A list of any length as one parameter. */
export function textArray(values: readonly (string | undefined)[]): RawBuilder<string[]> {
  return sql`${values}::text[]`;
}

/** As in `where('id', '=', anyOf(ids))`. */
export function anyOf(values: readonly string[]): RawBuilder<string> {
  return sql`ANY(${textArray(values)})`;
}

/** As in `where('id', '<>', allOf(ids))`. */
export function allOf(values: readonly string[]): RawBuilder<string> {
  return sql`ALL(${textArray(values)})`;
}

/** The one column of a subquery, as a list. */
export function arrayOf<Row>(query: Expression<Row>): RawBuilder<Row[keyof Row][]> {
  return sql`ARRAY${query}`;
}

/** By the database's clock, which all servers share. */
export function ago(milliseconds: number): RawBuilder<Date> {
  return sql`now() - ${milliseconds}::float8 * interval '1 ms'`;
}

export function jsonb(value: unknown): RawBuilder<unknown> {
  return sql`${JSON.stringify(value)}::text::jsonb`;
}

/** Tells every server that listens on the channel; inside a transaction, at its commit. */
export async function notify(db: Db, channel: string, payload = ''): Promise<void> {
  await db.$executeRaw`SELECT pg_notify(${channel}, ${payload})`;
}

export async function inBatches<Item>(
  items: readonly Item[],
  work: (batch: Item[], done: number) => Promise<void>,
): Promise<void> {
  for (let done = 0; done < items.length; done += BATCH_SIZE) {
    await work(items.slice(done, done + BATCH_SIZE), done);
  }
}

/**
 * Inserts rows as one JSON parameter a batch. `createMany` spends far more on building its
 * statement than the database does on running it. A column that no row sets gets its default.
 */
export function insertRows<Table extends keyof Tables>(
  db: Db,
  table: Table,
  rows: readonly Insertable<Tables[Table]>[],
): Promise<void> {
  return inBatches(rows, async (batch) => {
    const names = new Set<string>();
    for (const row of batch) for (const name in row) if (row[name] !== undefined) names.add(name);
    const [into, columns] = [sql.table(table), sql.join([...names].map((name) => sql.id(name)))];
    await sql`
      INSERT INTO ${into} (${columns})
      SELECT ${columns} FROM json_populate_recordset(NULL::${into}, ${JSON.stringify(batch)}::text::json)
    `.execute(kysely(db));
  });
}

/** Whole rows as one JSON parameter, for an insert that may meet a conflict. */
export function rowsOf<Table extends keyof Tables>(
  table: Table,
  rows: readonly Selectable<Tables[Table]>[],
): RawBuilder<unknown> {
  return sql`SELECT * FROM json_populate_recordset(NULL::${sql.table(table)}, ${JSON.stringify(rows)}::text::json)`;
}

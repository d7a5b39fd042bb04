import { PrismaPg } from '@prisma/adapter-pg';
import type pg from 'pg';

import { type Prisma, PrismaClient } from './generated/client';
import { migrate } from './migrate';
import { type OpenPool, openPool } from './pool';
import { statementName } from './statement-names';

export type { Prisma };

/** The client inside a transaction, or the plain one. */
export type Db = Prisma.TransactionClient;

export interface Database {
  readonly client: PrismaClient;
  readonly pool: pg.Pool;
  /** The embedded database has one session, which no other server shares. */
  readonly embedded: boolean;
  readonly trouble: OpenPool['trouble'];
  readonly lend: OpenPool['lend'];
  close(): Promise<void>;
}

/** Connects, and brings the schema up to date. */
export async function openDatabase(options: Parameters<typeof openPool>[0]): Promise<Database> {
  const { pool, embedded, trouble, lend, close } = await openPool(options);
  try {
    if (!options.isAuxiliary) await migrate(pool);
  } catch (error) {
    await close();
    throw error;
  }
  const adapter = new PrismaPg(pool, { statementNameGenerator: statementName });
  // Any other format takes a stack trace at every query.
  const client = new PrismaClient({ adapter, errorFormat: 'minimal' });
  return {
    client,
    pool,
    embedded,
    trouble,
    lend,
    async close() {
      await client.$disconnect();
      await close();
    },
  };
}

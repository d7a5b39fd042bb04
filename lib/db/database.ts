import path from 'node:path';

import { PrismaPg } from '@prisma/adapter-pg';
import type pg from 'pg';

import { packageRoot } from '@/lib/package-root';

import { type Prisma, PrismaClient } from './generated/client';
import { migrate } from './migrate';
import { openPool } from './pool';

export type { Prisma };

/** The client inside a transaction, or the plain one. */
export type Db = Prisma.TransactionClient;

export interface Database {
  readonly client: PrismaClient;
  readonly pool: pg.Pool;
  /** The embedded database has one session, which no other server shares. */
  readonly embedded: boolean;
  close(): Promise<void>;
}

/** Connects, and brings the schema up to date. */
export async function openDatabase(options: Parameters<typeof openPool>[0]): Promise<Database> {
  const { pool, embedded, close } = await openPool(options);
  try {
    await migrate(pool, path.join(packageRoot(), 'prisma', 'migrations'));
  } catch (error) {
    await close();
    throw error;
  }
  const client = new PrismaClient({ adapter: new PrismaPg(pool) });
  return {
    client,
    pool,
    embedded,
    async close() {
      await client.$disconnect();
      await close();
    },
  };
}

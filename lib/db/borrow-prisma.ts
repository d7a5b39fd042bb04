import { AsyncLocalStorage } from 'node:async_hooks';

import type pg from 'pg';

import { Prisma, type PrismaClient } from './generated/client';
import type { RunQuery } from './sql';

type Method = (...args: unknown[]) => Promise<unknown>;
type Methods = Record<string, Method>;

const RAW_METHODS = ['$executeRaw', '$executeRawUnsafe', '$queryRaw', '$queryRawUnsafe'];
const MODELS = Object.keys(Prisma.ModelName).map((name) =>
  name.replace(/^./, (first) => first.toLowerCase()),
);
const BRACKETS = ['BEGIN', 'COMMIT', 'ROLLBACK'];
/** The real transaction has its own limit, which is shorter. */
const PATIENCE = { maxWait: 3_600_000, timeout: 3_600_000 };

const lent = new AsyncLocalStorage<RunQuery>();

/**
 * Prisma's API inside a transaction of ours. Prisma's own transaction costs as much as several
 * statements and the busiest paths never use it, so it is started only when something does.
 */
export class BorrowedPrisma {
  #opened: Promise<Record<string, Method & Methods>> | undefined;
  #isGivenBack = false;
  #close = (): void => {};
  readonly #client: PrismaClient;
  readonly #run: RunQuery;

  constructor(client: PrismaClient, run: RunQuery) {
    this.#client = client;
    this.#run = run;
  }

  static {
    for (const name of RAW_METHODS) {
      Object.defineProperty(this.prototype, name, {
        async value(this: BorrowedPrisma, ...args: unknown[]) {
          return (await this.#open())[name]?.(...args);
        },
      });
    }
    for (const model of MODELS) {
      Object.defineProperty(this.prototype, model, {
        get(this: BorrowedPrisma) {
          const method = (name: string): Method => {
            return async (args) => ((await this.#open())[model]?.[name] as Method)(args);
          };
          return new Proxy({}, { get: (_, name: string) => method(name) });
        },
      });
    }
  }

  giveBack(): void {
    this.#isGivenBack = true;
    this.#close();
  }

  #open(): Promise<Record<string, Method & Methods>> {
    if (this.#isGivenBack) throw new Error('The transaction has ended.');
    return (this.#opened ??= new Promise((resolve, reject) => {
      const closed = new Promise<void>((close) => (this.#close = close));
      const hold = (prisma: object): Promise<void> => {
        resolve(prisma as Record<string, Method & Methods>);
        return closed;
      };
      void lent.run(this.#run, () => this.#client.$transaction(hold, PATIENCE).catch(reject));
    }));
  }
}

/** Prisma takes a transaction's connection from the pool, so that is where ours is lent to it. */
export function lending(pool: pg.Pool): pg.Pool {
  const connect = async (): Promise<pg.PoolClient> => {
    const run = lent.getStore();
    return run ? standIn(run) : pool.connect();
  };
  return new Proxy(pool, {
    get(target, key: keyof pg.Pool) {
      const member = key === 'connect' ? connect : target[key];
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

function standIn(run: RunQuery): pg.PoolClient {
  const ignore = (): void => {};
  const query = async (config: pg.QueryConfig): Promise<object> =>
    BRACKETS.includes(config.text) ? { rowCount: 0 } : run(config);
  return { query, on: ignore, removeListener: ignore, release: ignore } as unknown as pg.PoolClient;
}

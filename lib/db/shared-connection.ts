import { AsyncLocalStorage } from 'node:async_hooks';

import type pg from 'pg';

/** Left to itself, PostgreSQL plans anew each statement that takes a list, which costs more than running it. */
const PLAN_ONCE = 'SET LOCAL plan_cache_mode = force_generic_plan';
/** From the first statement that has too many values to be prepared. */
const PLAN_BY_VALUES = 'SET LOCAL plan_cache_mode = auto';
/** In place of Prisma's bare BEGIN, which would take a round trip for each setting. */
const BEGIN = {
  write: `BEGIN; ${PLAN_ONCE}`,
  snapshot: `BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY; ${PLAN_ONCE}`,
};
const NOTHING: pg.QueryResult = { command: '', rowCount: 0, oid: 0, fields: [], rows: [] };

const starting = new AsyncLocalStorage<SharedConnection>();

/** One transaction's connection, which Prisma and `sql` both use. */
export class SharedConnection {
  /** The first statement that failed. After it PostgreSQL would only roll back. */
  failure: unknown;
  private client: pg.PoolClient | undefined;
  private hasEnded = false;
  private plansOnce = true;

  constructor(private readonly kind: 'write' | 'snapshot') {}

  /** `begin` must start a Prisma transaction, on a pool that `sharing` has wrapped. */
  during<T>(begin: () => Promise<T>): Promise<T> {
    return starting.run(this, begin);
  }

  readonly query = async (query: pg.QueryConfig): Promise<pg.QueryResult> => {
    // A straggler must not run outside its transaction, or inside the connection's next one.
    if (!this.client || this.hasEnded) throw new Error('The transaction has ended.');
    this.hasEnded = query.text === 'COMMIT' || query.text === 'ROLLBACK';
    if (this.plansOnce && !query.name && query.values?.length) {
      this.plansOnce = false;
      this.sendAhead(PLAN_BY_VALUES);
    }
    const isBegin = query.text === 'BEGIN';
    if (!isBegin && !this.hasEnded) return this.send(query);

    const text = isBegin ? BEGIN[this.kind] : query.text;
    // A snapshot writes nothing, so nobody need wait to hear that it began or ended.
    if (this.kind === 'snapshot') this.sendAhead(text);
    else await this.send({ text });
    return NOTHING;
  };

  /** Gives the client as Prisma should see it. Only a transaction's first is taken. */
  take(client: pg.PoolClient): pg.PoolClient {
    if (this.client) return client;
    this.client = client;
    const release = (error?: Error): void => {
      this.hasEnded = true;
      client.release(error);
    };
    const events = { on: client.on.bind(client), removeListener: client.off.bind(client) };
    return { ...events, query: this.query, release } as unknown as pg.PoolClient;
  }

  private async send(query: pg.QueryConfig): Promise<pg.QueryResult> {
    try {
      return await (this.client as pg.PoolClient).query(query);
    } catch (error) {
      // Statements that were already on their way only say that something else has failed.
      throw (this.failure ??= error);
    }
  }

  /** Replies come in order, so `failure` is set before any later statement has its result. */
  private sendAhead(text: string): void {
    this.send({ text }).catch(() => {});
  }
}

/** Prisma keeps a transaction's connection to itself, so we learn of it as it leaves the pool. */
export function sharing(pool: pg.Pool): pg.Pool {
  const connect = async (): Promise<pg.PoolClient> => {
    const shared = starting.getStore();
    const client = await pool.connect();
    return shared?.take(client) ?? client;
  };
  return new Proxy(pool, {
    get(target, key: keyof pg.Pool) {
      const member = key === 'connect' ? connect : target[key];
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

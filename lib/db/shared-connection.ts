import type pg from 'pg';

import { countValues } from './sql';

/** Left to itself, PostgreSQL plans anew each statement that takes a list, which costs more than running it. */
const PLAN_ONCE = 'SET LOCAL plan_cache_mode = force_generic_plan';
/** For a statement that has too many values to be prepared. */
const PLAN_BY_VALUES = 'SET LOCAL plan_cache_mode = auto';
const BEGIN = {
  write: `BEGIN; ${PLAN_ONCE}`,
  snapshot: `BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY; ${PLAN_ONCE}`,
};
/** A write this large changes the tables too much for the plans that were made before it. */
const MOST_VALUES_PLANNED_ONCE = 200;
const READ = /^\s*SELECT\b/;

export type TransactionKind = keyof typeof BEGIN;

/** One transaction's connection, which Prisma and `sql` both use. */
export class SharedConnection {
  /** The first statement that failed. After it PostgreSQL would only roll back. */
  private failure: unknown;
  private readonly begun: Promise<unknown>;
  private hasWritten = false;
  private hasEnded = false;
  private isGathering = false;
  private planning = PLAN_ONCE;
  private isLarge = false;

  constructor(
    private readonly client: pg.PoolClient,
    private readonly kind: TransactionKind,
  ) {
    this.begun = this.send({ text: BEGIN[kind] });
    this.begun.catch(() => {});
  }

  readonly query = async (query: pg.QueryConfig): Promise<pg.QueryResult> => {
    // Reads go out with the BEGIN. A write waits for it: had it failed, that would commit alone.
    this.hasWritten ||= !READ.test(query.text);
    if (this.hasWritten) await this.begun;
    // A straggler must not run outside its transaction, or inside the connection's next one.
    if (this.hasEnded) throw new Error('The transaction has ended.');
    if (query.values?.length) this.choosePlanning(query.name, query.values);
    return this.send(query);
  };

  /** After a swallowed or unawaited SQL error, COMMIT rolls back and reports success. This fails. */
  async commit(): Promise<void> {
    if (this.hasWritten) await this.begun;
    if (this.hasEnded) throw new Error('The transaction has ended.');
    if (!this.failure) await this.end('COMMIT');
    if (this.failure) throw this.failure;
  }

  /** Does nothing once the transaction has ended. */
  async rollBack(): Promise<void> {
    if (!this.hasEnded) await this.end('ROLLBACK');
  }

  private choosePlanning(name: string | undefined, values: readonly unknown[]): void {
    this.isLarge ||= !name && countValues(values) > MOST_VALUES_PLANNED_ONCE;
    const planning = name && !this.isLarge ? PLAN_ONCE : PLAN_BY_VALUES;
    if (planning !== this.planning) this.sendAhead(planning);
    this.planning = planning;
  }

  private async end(text: string): Promise<void> {
    this.hasEnded = true;
    // A snapshot writes nothing, so nobody need wait to hear that it ended.
    if (this.kind === 'snapshot' && !this.failure) {
      this.sendAhead(text);
      return this.client.release();
    }
    await this.send({ text }).then(
      () => this.client.release(),
      (error: Error) => this.client.release(error),
    );
  }

  private async send(query: pg.QueryConfig): Promise<pg.QueryResult> {
    this.gather();
    try {
      return await this.client.query(query);
    } catch (error) {
      // Statements that were already on their way only say that something else has failed.
      throw (this.failure ??= error);
    }
  }

  /** Replies come in order, so `failure` is set before any later statement has its result. */
  private sendAhead(text: string): void {
    this.send({ text }).catch(() => {});
  }

  /** Statements that do not wait for each other leave in one write, and wake the database once. */
  private gather(): void {
    if (this.isGathering) return;
    this.isGathering = true;
    const { stream } = (this.client as unknown as pg.Client).connection;
    stream.cork();
    process.nextTick(() => {
      this.isGathering = false;
      stream.uncork();
    });
  }
}

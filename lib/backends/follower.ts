import { jsonArrayFrom } from 'kysely/helpers/postgres';

import type { ObjectKey } from '@/lib/compile/object-key';
import type { Database, Db } from '@/lib/db/database';
import { kysely } from '@/lib/db/query';
import { inSnapshot } from '@/lib/db/transaction';

import { coalesce } from './coalesce';
import { wasRolledBack } from './history';

interface Head {
  generation: bigint;
  /** Of the newest term. */
  token: string | null;
  /** The outbox entries after ours. */
  entries: { subjects: string[] }[];
}

/** One move of the follower, over one or more writes. */
export interface Step {
  generation: number;
  /** Undefined when anything may have changed. */
  changed: readonly ObjectKey[] | undefined;
  /** It spans one write, so no state of the database lies unseen within it. */
  isSingle: boolean;
  /** The database has lost the state before this step, as when it is restored under us. */
  isRollback?: boolean;
}

/** Compiles what a step changed, and gives the way to put that into effect. */
export type Compiler = (db: Db, step: Step) => Promise<() => void>;

/** Keeps every backend's desired state level with the database, by following the outbox. */
export class OutboxFollower {
  /** The generation that the desired states reflect, or -1 before the first load. */
  generation = -1;
  /** The token of the newest term, as of that generation. */
  newestToken: string | null = null;

  /** Resolves once the desired states hold every write committed before the call. */
  readonly catchUp = coalesce(() => this.read());

  private readonly compilers: Compiler[] = [];
  private isWriteExpected = false;

  constructor(private readonly database: Database) {}

  /** Call before the first `catchUp`. */
  feed(compiler: Compiler): void {
    this.compilers.push(compiler);
  }

  /** Says that this generation has been committed, which spares the next `catchUp` a question. */
  expect(generation: number): void {
    this.isWriteExpected ||= generation > this.generation;
  }

  private async read(): Promise<void> {
    // Most calls find nothing new, and one statement tells them so.
    const first = this.isWriteExpected ? undefined : await this.readHead(this.database.client);
    this.isWriteExpected = false;
    if (first && !this.stepTo(first) && first.token === this.newestToken) return;

    const effects: (() => void)[] = [];
    const head = await inSnapshot(this.database, async (db) => {
      const head = await this.readHead(db);
      const step = (await this.rollbackTo(db, head)) ?? this.stepTo(head);
      if (step) for (const compile of this.compilers) effects.push(await compile(db, step));
      return head;
    });
    this.generation = Number(head.generation);
    this.newestToken = head.token;
    for (const effect of effects) effect();
  }

  private readHead(db: Db): Promise<Head> {
    return kysely(db)
      .selectFrom('installation')
      .select((eb) => [
        'generation',
        eb.selectFrom('epochs').select('token').orderBy('number', 'desc').limit(1).as('token'),
        jsonArrayFrom(
          eb
            .selectFrom('outbox')
            .select('subjects')
            .where('outbox.generation', '>', BigInt(this.generation)),
        ).as('entries'),
      ])
      .executeTakeFirstOrThrow();
  }

  private async rollbackTo(db: Db, { token, ...head }: Head): Promise<Step | undefined> {
    const generation = Number(head.generation);
    const seen = { token: this.newestToken, generation: this.generation };
    if (!(await wasRolledBack(db, seen, { token, generation }))) return undefined;
    return { generation, changed: undefined, isSingle: false, isRollback: true };
  }

  private stepTo(head: Head): Step | undefined {
    const generation = Number(head.generation);
    const entries = head.entries.map(({ subjects }) => subjects as ObjectKey[]);
    if (generation === this.generation) return undefined;
    if (this.generation + entries.length === generation) {
      return { generation, changed: [...new Set(entries.flat())], isSingle: entries.length === 1 };
    }
    // The first load, or entries pruned before we read them.
    return { generation, changed: undefined, isSingle: false };
  }
}

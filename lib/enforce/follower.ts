import { isDeepStrictEqual } from 'node:util';

import type { ObjectKey } from '@/lib/compile/object-key';
import type { Database, Db } from '@/lib/db/database';
import { inSnapshot } from '@/lib/db/transaction';
import type { OutboxEntry } from '@/lib/services/listeners/outbox';
import { together } from '@/lib/services/together';

import { coalesce } from './coalesce';
import { wasRolledBack } from './history';

interface Head {
  generation: string;
  /** Of the newest term. */
  token: string | null;
  /** The outbox entries after ours. */
  entries: ObjectKey[][] | null;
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

/** Compiles what a step changed, and gives the way to put that into effect, which may go unused. */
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
  private expectsWrite = false;
  private expectedEntry: OutboxEntry | undefined;

  constructor(private readonly database: Database) {}

  /** Call before the first `catchUp`. */
  feed(compiler: Compiler): void {
    this.compilers.push(compiler);
  }

  /** Spares the next `catchUp` the question whether anything has changed. */
  expectWrite(entry?: OutboxEntry): void {
    this.expectsWrite = true;
    this.expectedEntry = entry;
  }

  private async read(): Promise<void> {
    let effects: (() => void)[] = [];
    // Most calls find nothing new, and one statement tells them so.
    let head = this.expectsWrite ? undefined : await this.readHead(this.database.client);
    if (!head || this.stepTo(head) || head.token !== this.newestToken) {
      this.expectsWrite = false;
      head = await inSnapshot(this.database, async (db) => {
        const guess = this.guessStep();
        const [head, guessed] = await together([this.readHead(db), this.compile(db, guess)]);
        const step = (await this.rollbackTo(db, head)) ?? this.stepTo(head);
        effects = isDeepStrictEqual(step, guess) ? guessed : await this.compile(db, step);
        return head;
      });
    }
    this.generation = Number(head.generation);
    this.newestToken = head.token;
    for (const effect of effects) effect();
  }

  /** After a write of our own, compiling need not wait to hear what the outbox holds. */
  private guessStep(): Step | undefined {
    const entry = this.expectedEntry;
    this.expectedEntry = undefined;
    if (entry?.generation !== this.generation + 1) return undefined;
    return { generation: entry.generation, changed: entry.subjects, isSingle: true };
  }

  private async compile(db: Db, step: Step | undefined): Promise<(() => void)[]> {
    return step ? together(this.compilers.map((compile) => compile(db, step))) : [];
  }

  private async readHead({ sql }: Db): Promise<Head> {
    const [head] = await sql<Head>`
      SELECT generation,
        (SELECT token FROM epochs ORDER BY number DESC LIMIT 1) AS token,
        (SELECT json_agg(subjects) FROM outbox WHERE generation > ${this.generation}) AS entries
      FROM installation`;
    return head as Head;
  }

  private async rollbackTo(db: Db, { token, ...head }: Head): Promise<Step | undefined> {
    const generation = Number(head.generation);
    const seen = { token: this.newestToken, generation: this.generation };
    if (!(await wasRolledBack(db, seen, { token, generation }))) return undefined;
    return { generation, changed: undefined, isSingle: false, isRollback: true };
  }

  private stepTo(head: Head): Step | undefined {
    const generation = Number(head.generation);
    const entries = head.entries ?? [];
    if (generation === this.generation) return undefined;
    if (this.generation + entries.length === generation) {
      return { generation, changed: [...new Set(entries.flat())], isSingle: entries.length === 1 };
    }
    // The first load, or entries pruned before we read them.
    return { generation, changed: undefined, isSingle: false };
  }
}

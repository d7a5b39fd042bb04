import type { ObjectKey } from '@/lib/compile/object-key';
import type { Database, Db } from '@/lib/db/database';
import { inSnapshot } from '@/lib/db/transaction';
import { together } from '@/lib/services/together';

import { coalesce } from './coalesce';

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
  private expectsWrite = false;

  constructor(private readonly database: Database) {}

  /** Call before the first `catchUp`. */
  feed(compiler: Compiler): void {
    this.compilers.push(compiler);
  }

  /** Spares the next `catchUp` the question whether anything has changed. */
  expectWrite(): void {
    this.expectsWrite = true;
  }

  private async read(): Promise<void> {
    let effects: (() => void)[] = [];
    // Most calls find nothing new, and one statement tells them so.
    let head = this.expectsWrite ? undefined : await this.readHead(this.database.client);
    if (!head || this.stepTo(head)) {
      this.expectsWrite = false;
      head = await inSnapshot(this.database, async (db) => {
        const head = await this.readHead(db);
        const step = this.stepTo(head);
        if (step) effects = await together(this.compilers.map((compile) => compile(db, step)));
        return head;
      });
    }
    this.generation = Number(head.generation);
    this.newestToken = head.token;
    for (const effect of effects) effect();
  }

  private async readHead({ sql }: Db): Promise<Head> {
    const [head] = await sql<Head>`
      SELECT generation,
        (SELECT token FROM epochs ORDER BY number DESC LIMIT 1) AS token,
        (SELECT json_agg(subjects) FROM outbox WHERE generation > ${this.generation}) AS entries
      FROM installation`;
    return head as Head;
  }

  private stepTo(head: Head): Step | undefined {
    const generation = Number(head.generation);
    const entries = head.entries ?? [];
    if (generation === this.generation) return undefined;
    if (this.generation + entries.length === generation) {
      return { generation, changed: [...new Set(entries.flat())], isSingle: entries.length === 1 };
    }
    // The first load, entries pruned before we read them, or a database restored under us.
    return { generation, changed: undefined, isSingle: false };
  }
}

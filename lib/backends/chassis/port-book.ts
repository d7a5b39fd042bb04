import { randomUUID } from 'node:crypto';

import type { ObjectKey } from '@/lib/compile/object-key';
import { inSnapshot } from '@/lib/db/transaction';

import type { Step } from '../follower';
import { Tally } from '../tally';
import type { BackendParts } from '../types';
import { type CompiledPort, compilePorts } from './load';

export interface BookEntry {
  /** The last that was compiled, which is outdated while `isStale`. */
  compiled: CompiledPort | undefined;
  isStale: boolean;
  /** An agent that has not reached this generation may have missed a change. */
  since: number;
  /** Differs after every change, also after one that has been taken back. */
  ticket: string;
}

/**
 * The interfaces on chassis that have an agent, compiled for it. A write only marks them, and they are
 * compiled afterwards, so that it reaches OVN no later for it.
 */
export class PortBook {
  private readonly entries = new Map<string, BookEntry>();
  private readonly readers = new Tally<string>();
  private stepsWhileLoading: Step[] | undefined;

  constructor(private readonly parts: Pick<BackendParts, 'database' | 'follower'>) {}

  get(id: string): Readonly<BookEntry> | undefined {
    return this.entries.get(id);
  }

  keepExactly(ids: ReadonlySet<string>): void {
    for (const id of this.entries.keys()) {
      if (ids.has(id)) continue;
      this.setCompiled(id, undefined);
      this.entries.delete(id);
    }
    for (const id of ids) if (!this.entries.has(id)) this.markStale(id);
  }

  /** Call once the follower has taken the step. */
  follow(step: Step): void {
    this.stepsWhileLoading?.push(step);
    const readersOf = (key: ObjectKey): string[] => [...this.readers.under(key).keys()];
    const reached = step.changed?.flatMap(readersOf) ?? this.entries.keys();
    for (const id of new Set(reached)) this.markStale(id);
  }

  /** One call at a time. Gives whether any was stale; one that changes meanwhile stays so. */
  async compileStale(): Promise<boolean> {
    const ids = [...this.entries].flatMap(([id, { isStale }]) => (isStale ? id : []));
    if (ids.length === 0) return false;
    const steps: Step[] = (this.stepsWhileLoading = []);
    try {
      const [generation, compiled] = await inSnapshot(this.parts.database, async (db) => {
        const { generation } = await db.installation.findFirstOrThrow();
        return [Number(generation), await compilePorts(db, ids)] as const;
      });
      await this.parts.follower.catchUp();
      const later = steps.filter((step) => step.generation > generation || step.isRollback);
      const changed = new Set(later.flatMap((step) => step.changed ?? []));
      const mayAllHaveChanged = later.some((step) => !step.changed);
      for (const id of ids) {
        const [entry, port] = [this.entries.get(id), compiled.get(id)];
        if (!entry || !port) continue;
        this.setCompiled(id, port);
        if (mayAllHaveChanged || port.reads.some((key) => changed.has(key))) continue;
        // A step that we did not know to reach it may lie between its marking and the snapshot.
        Object.assign(entry, { isStale: false, since: Math.max(entry.since, generation) });
      }
      return true;
    } finally {
      this.stepsWhileLoading = undefined;
    }
  }

  private markStale(id: string): void {
    const compiled = this.entries.get(id)?.compiled;
    const since = this.parts.follower.generation;
    this.entries.set(id, { compiled, isStale: true, since, ticket: randomUUID() });
  }

  private setCompiled(id: string, compiled: CompiledPort | undefined): void {
    const entry = this.entries.get(id);
    for (const key of entry?.compiled?.reads ?? []) this.readers.add(key, id, -1);
    for (const key of compiled?.reads ?? []) this.readers.add(key, id, 1);
    if (entry) entry.compiled = compiled;
  }
}

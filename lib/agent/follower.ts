import { type FSWatcher, watch } from 'node:fs';

import { STATE_FILE } from './state/folder';

/** Keeps a program that fights over our flows from taking a whole core. */
const SHORTEST_GAP_MS = 100;
const RETRY_MS = { first: 50, longest: 1000 };
/** For what the switch does not announce, such as a port put back into flooding. */
const CHECK_MS = 30_000;

/** Decides when to reconcile: at once on news, soon after a failure, and now and then anyway. */
export class Follower {
  private readonly watcher: FSWatcher;
  private timer: NodeJS.Timeout | undefined;
  private due = Infinity;
  private lastStart = -Infinity;
  private failures = 0;
  private isStopped = false;

  constructor(
    stateDir: string,
    private readonly reconcile: () => void,
  ) {
    this.watcher = watch(stateDir, (_, file) => file === STATE_FILE && this.wake());
    this.watcher.on('error', () => this.wake());
  }

  wake(): void {
    this.schedule(this.lastStart + SHORTEST_GAP_MS - performance.now());
  }

  /** To be told how each run ended, whoever asked for it. */
  finished(succeeded: boolean): void {
    this.failures = succeeded ? 0 : this.failures + 1;
    const retry = Math.min(RETRY_MS.first * 2 ** (this.failures - 1), RETRY_MS.longest);
    this.schedule(succeeded ? CHECK_MS : retry);
  }

  stop(): void {
    this.isStopped = true;
    this.watcher.close();
    clearTimeout(this.timer);
  }

  private schedule(delay: number): void {
    const due = performance.now() + delay;
    if (this.isStopped || due >= this.due) return;
    clearTimeout(this.timer);
    this.due = due;
    this.timer = setTimeout(
      () => {
        this.due = Infinity;
        this.lastStart = performance.now();
        this.reconcile();
      },
      Math.max(delay, 0),
    );
  }
}

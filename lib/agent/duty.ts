import { setTimeout as delay } from 'node:timers/promises';

import { coalesce } from '@/lib/backends/coalesce';

/** Keeps a program that fights over our flows from taking a whole core. */
const SHORTEST_GAP_MS = 20;
const RETRY_MS = 500;
/** For what the switch does not announce. */
const CHECK_MS = 30_000;

/** One of the agent's jobs. Each has its own loop, so that a slow one never holds up another. */
export class Duty {
  /** Why its last run failed. */
  problem: string | undefined;
  /** Resolves after a run that began after the call. */
  readonly run = coalesce(() => this.attempt());
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(
    private readonly work: () => Promise<void>,
    private readonly onRun: () => void,
    private readonly everyMs = CHECK_MS,
  ) {}

  wake(): void {
    void this.run();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.run();
    clearTimeout(this.timer);
  }

  private async attempt(): Promise<void> {
    if (this.isClosed) return;
    clearTimeout(this.timer);
    this.problem = await this.work().then(
      () => undefined,
      ({ message }: Error) => message,
    );
    this.timer = setTimeout(() => this.wake(), this.problem ? RETRY_MS : this.everyMs);
    this.onRun();
    await delay(SHORTEST_GAP_MS);
  }
}

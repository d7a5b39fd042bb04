import { setTimeout as delay } from 'node:timers/promises';

const LINES_SHOWN = 60;
/** Generous, since it has to hold on a loaded machine. */
const PATIENCE_MS = 60_000;

/** What a run has done, and the first thing that went wrong. */
export class Journal {
  readonly counts: Record<string, number> = {};
  private readonly lines: string[] = [];
  private readonly failing = new AbortController();
  private readonly startedAt = performance.now();

  note(text: string) {
    const seconds = ((performance.now() - this.startedAt) / 1000).toFixed(3);
    if (!this.failure) this.lines.push(`${seconds.padStart(9)}  ${text}`);
  }

  count(name: string, amount = 1) {
    this.counts[name] = (this.counts[name] ?? 0) + amount;
  }

  get failure(): Error | undefined {
    return this.signal.reason;
  }

  get signal() {
    return this.failing.signal;
  }

  get recent() {
    return this.lines.slice(-LINES_SHOWN).join('\n');
  }

  fail(check: string, detail: string): never {
    throw this.abort(new Error(`${check}: ${detail}`));
  }

  /** Ends every wait of the run. */
  abort(error: unknown) {
    this.note('failed');
    this.failing.abort(error);
    return this.failure;
  }

  async pause(milliseconds: number) {
    await delay(milliseconds, null, { signal: this.signal }).catch(() => {});
    this.signal.throwIfAborted();
  }

  /** Tries until the attempt no longer throws. */
  async until<T>(check: string, attempt: () => Promise<T> | T): Promise<T> {
    const deadline = performance.now() + PATIENCE_MS;
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (performance.now() > deadline) this.fail(check, (error as Error).message);
      }
      await this.pause(50);
    }
  }

  /** Repeats a step in the background. The result stops it, after the step that is under way. */
  repeat(step: () => Promise<unknown>) {
    let isStopped = false;
    const running = (async () => {
      while (!isStopped && !this.failure) await step();
    })().catch((error) => void this.abort(error));
    return () => {
      isStopped = true;
      return running;
    };
  }
}

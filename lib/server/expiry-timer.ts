import type { Logger } from 'pino';

import { coalesce } from '@/lib/backends/coalesce';
import { removeExpiredOperatorRules } from '@/lib/resources/operator-policies/write';
import { EXPIRY, nextExpiries, removeExpiredRules } from '@/lib/resources/rules/expiry';
import type { Store } from '@/lib/write/types';

/**
 * A timer overflows after 24 days, and knows nothing of a clock that is set or a machine that is
 * suspended. Looking again this often also bounds the harm of a notification that was lost.
 */
const LONGEST_SLEEP_MS = 60_000;
/** Commits this close together share one look, which then does not compete with enforcing them. */
const GATHER_MS = 250;
const RETRY_MS = 2000;
const ON_TIME_MS = 5000;

/** Removes every rule that is due, a write for each project, and gives the time of the next. */
export async function removeDueRules(store: Store, log: Logger): Promise<number> {
  const expiries = await store.read(EXPIRY, nextExpiries);
  const due = expiries.filter(({ at }) => at.getTime() <= Date.now());
  if (due.length === 0) return expiries[0]?.at.getTime() ?? Infinity;

  // One project's failure must not keep another's rules open.
  const failures: unknown[] = [];
  for (const { projectId } of due) {
    const removed = await store
      .write<{ id: string; expires_at: string | null }[]>(EXPIRY, (write) =>
        projectId === null
          ? removeExpiredOperatorRules(write)
          : removeExpiredRules(write, projectId),
      )
      .catch((error: unknown) => void failures.push(error));
    for (const { id: rule, expires_at } of removed ?? []) {
      const overrun = Date.now() - Date.parse(expires_at ?? '');
      const facts = { rule, expires_at, overrun_seconds: Math.round(overrun / 1000) };
      if (overrun > ON_TIME_MS) log.warn(facts, 'Removed a rule that had outlived its expiry');
      else log.info(facts, 'Removed an expired rule');
    }
  }
  if (failures.length > 0) throw failures[0];
  return removeDueRules(store, log);
}

/** Sleeps until the next rule expires. Every server runs one; the project's lock picks who acts. */
export class ExpiryTimer {
  private timer: NodeJS.Timeout | undefined;
  private soon: NodeJS.Timeout | undefined;
  private isClosed = false;
  private readonly run = coalesce(() => this.removeAndSleep());

  constructor(
    private readonly store: Store,
    private readonly log: Logger,
  ) {}

  /** Call after any server's commit: the one that saved a rule may be gone when it is due. */
  wake(): void {
    if (this.isClosed) return;
    this.soon ??= setTimeout(() => {
      this.soon = undefined;
      void this.run();
    }, GATHER_MS);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.soon);
    await this.run();
  }

  private async removeAndSleep(): Promise<void> {
    clearTimeout(this.timer);
    if (this.isClosed) return;
    let sleep = RETRY_MS;
    try {
      sleep = (await removeDueRules(this.store, this.log)) - Date.now();
    } catch (err) {
      this.log.error({ err }, 'Could not check for expired rules; trying again');
    }
    this.timer = setTimeout(() => void this.run(), Math.max(0, Math.min(sleep, LONGEST_SLEEP_MS)));
  }
}

import { setTimeout as delay } from 'node:timers/promises';

import type { Logger } from 'pino';

import { outageBehind } from '@/lib/model/outage';

import { createLog, describeError } from './log';

const PROBE_MS = 1000;
const PROBES_BETWEEN_REMINDERS = 300;

type Probe = () => Promise<boolean>;

/**
 * Makes the log tell of a database outage when it begins and when it ends. Every timer and request
 * fails all through one, and their stack traces would bury the rest.
 */
export class OutageLog {
  readonly log: Logger;
  private isReachable: Probe | undefined;
  private state: 'reachable' | 'in doubt' | 'away' = 'reachable';
  /** Lines that wait for the first probe to say whether they tell of an outage. */
  private held: (() => void)[] = [];

  constructor(level: string) {
    this.log = createLog(level, (error, write) => this.sift(error, write));
  }

  /** Until this is called, and after `close`, every line is written. */
  watch(isReachable: Probe): void {
    this.isReachable = isReachable;
  }

  close(): void {
    this.isReachable = undefined;
  }

  private sift(error: unknown, write: () => void): void {
    if (!this.isReachable || !outageBehind(error)) return write();
    if (this.state === 'away') return;
    this.held.push(write);
    if (this.state === 'reachable') void this.investigate(error, this.isReachable);
  }

  private async investigate(error: unknown, isReachable: Probe): Promise<void> {
    const startedAt = performance.now();
    const lasted = (): object => ({ seconds: Math.round((performance.now() - startedAt) / 1000) });
    this.state = 'in doubt';
    // A connection that is lost alone is no outage, and is reported like any failure.
    this.state = (await isReachable()) ? 'reachable' : 'away';
    const held = this.held.splice(0);
    if (this.state === 'reachable') return held.forEach((write) => write());

    const { code, message } = describeError(error);
    const reason = message.trim().split('\n').at(-1) || code;
    this.log.error({ reason }, 'The database cannot be reached. The switches keep their rules');
    for (let probes = 1; ; probes++) {
      await delay(PROBE_MS, null, { ref: false });
      if (!this.isReachable) return;
      if (await isReachable()) break;
      if (probes % PROBES_BETWEEN_REMINDERS > 0) continue;
      this.log.error(lasted(), 'The database still cannot be reached');
    }
    this.state = 'reachable';
    // As loud as a warning, so that a quiet log does not show an outage that never ends.
    this.log.warn(lasted(), 'The database can be reached again');
  }
}

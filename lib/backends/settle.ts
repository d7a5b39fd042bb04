import type { Listeners } from './listeners';
import type { Finding, Status, WhenCompared } from './types';

/** Waits until a status has nothing left to wait for, or the time is up, and gives it as it is then. */
export function settle(
  current: () => Finding,
  changes: Listeners,
  timeoutMs: number,
  whenCompared: WhenCompared,
): Promise<Status> {
  return new Promise((resolve) => {
    const finish = (status: Status): void => {
      clearTimeout(timer);
      stopListening();
      resolve(status);
    };
    const check = (): void => {
      const { status, isStuck } = current();
      const isMoving = status.state === 'pending' || status.lagging.length > 0;
      if (!isMoving || isStuck) finish(status);
    };
    const timer = setTimeout(() => whenCompared(() => finish(current().status)), timeoutMs);
    const stopListening = changes.add(check);
    check();
  });
}

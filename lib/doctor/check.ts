import { setTimeout as delay } from 'node:timers/promises';

export interface Check {
  check: string;
  /** Only a fault fails the command. */
  state: 'ok' | 'warning' | 'fault';
  finding: string;
  mend?: string;
}

const POLL_MS = 200;

export const ok = (check: string, finding: string): Check => ({ check, state: 'ok', finding });

export function warning(check: string, finding: string, mend: string): Check {
  return { check, state: 'warning', finding, mend };
}

export function fault(check: string, finding: string, mend: string): Check {
  return { check, state: 'fault', finding, mend };
}

/** Rejects if the work takes longer. The work goes on, so the command must end by exiting. */
export function within<T>(patienceMs: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const late = (): void => reject(new Error(`No answer came in ${patienceMs / 1000} s.`));
    const timer = setTimeout(late, patienceMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** On a busy installation something is always a moment behind. That is no fault unless it stays. */
export async function comesTrue(
  patienceMs: number,
  condition: () => boolean | Promise<boolean>,
): Promise<boolean> {
  const end = performance.now() + patienceMs;
  while (!(await condition())) {
    if (performance.now() >= end) return false;
    await delay(POLL_MS);
  }
  return true;
}

const FIRST_DELAY_MS = 50;
export const MAX_DELAY_MS = 2000;

/**
 * The pause before the next attempt. It doubles once per round of the remotes, and a whole round
 * has the one limit, so that finding a cluster's leader stays quick. `jitter` (0 to 1) keeps
 * clients from returning in step.
 */
export function reconnectDelay(failures: number, remotes: number, jitter: number): number {
  const ceiling = Math.min(
    MAX_DELAY_MS / remotes,
    FIRST_DELAY_MS * 2 ** Math.floor(failures / remotes),
  );
  return (ceiling * (1 + jitter)) / 2;
}

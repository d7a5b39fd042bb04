import type { Logger } from 'pino';

import { coalesce } from '@/lib/backends/coalesce';
import type { RunningEnforcement } from '@/lib/backends/types';
import { systemActor } from '@/lib/identity/guards';
import { setWithdrawn } from '@/lib/resources/adoption/withdrawal';
import type { Store } from '@/lib/write/types';

const RETRY_MS = 2000;

/** Stores which adopted ports are gone or changed, as OVN shows them. Gives the way to stop. */
export function followWithdrawals(
  store: Store,
  enforcement: RunningEnforcement,
  log: Logger,
): () => Promise<void> {
  let retry: NodeJS.Timeout | undefined;
  let isClosed = false;
  const run = coalesce(async () => {
    if (isClosed || retry) return;
    try {
      for (const [id, isWithdrawn] of enforcement.unstoredWithdrawals()) {
        await store.write(systemActor('Portcullis'), (w) => setWithdrawn(w, id, isWithdrawn));
      }
    } catch (err) {
      log.warn({ err }, "Could not store an adopted port's change; trying again");
      retry = setTimeout(() => {
        retry = undefined;
        void run();
      }, RETRY_MS).unref();
    }
  });
  const unsubscribe = enforcement.subscribe(() => void run());
  return async () => {
    isClosed = true;
    unsubscribe();
    await run();
  };
}

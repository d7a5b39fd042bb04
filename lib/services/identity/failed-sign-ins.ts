import { digest } from '@/lib/auth/secrets';
import type { Runtime } from '@/lib/runtime';
import { ServiceError } from '@/lib/services/errors';

export interface Attempt {
  account: string;
  address: string;
}

/**
 * Runs a check of a secret, and keeps its verdict back once the account has failed too often
 * from that address within a minute.
 *
 * The deciding count is taken after the check, by the statement that also records it. So parallel
 * guesses learn no more verdicts than the limit, and parallel good sign-ins never use it up.
 */
export async function limitFailures(
  { db, settings, log }: Runtime,
  attempt: Attempt,
  check: () => Promise<boolean>,
): Promise<boolean> {
  const key = digest(JSON.stringify([attempt.account, attempt.address]));
  const refuseAt = (failures = 0): void => {
    const limit = settings.limits.failedSignIns;
    if (failures < limit) return;
    const message = `Too many failed sign-ins: the limit is ${limit} a minute. Try again in a minute.`;
    throw new ServiceError('TooManyRequests', message);
  };

  const [earlier] = await db.$queryRaw<{ failures: number }[]>`
    SELECT count(*)::int AS failures FROM failed_sign_ins, unnest(times) AS at
    WHERE key = ${key} AND at > now() - interval '1 minute'`;
  refuseAt(earlier?.failures);

  const passed = await check();
  const added = passed ? 0 : 1;
  const [latest] = await db.$queryRaw<{ failures: number }[]>`
    INSERT INTO failed_sign_ins AS stored (key, times, expires_at)
    VALUES (${key}, array_fill(now(), ARRAY[${added}::int]), now() + interval '1 minute')
    ON CONFLICT (key) DO UPDATE SET
      times = excluded.times || ARRAY(
        SELECT at FROM unnest(stored.times) AS at WHERE at > now() - interval '1 minute'),
      expires_at = excluded.expires_at
    RETURNING cardinality(times) - ${added}::int AS failures`;
  refuseAt(latest?.failures);

  if (!passed) log.warn({ address: attempt.address }, 'A sign-in failed');
  await sweepExpired(db);
  return passed;
}

/** Skips locked rows, so that tidying up never waits for a change, or deadlocks with one. */
export async function sweepExpired(db: Runtime['db']): Promise<void> {
  await db.$executeRaw`
    WITH old_tokens AS (
      DELETE FROM tokens WHERE hash IN (
        SELECT hash FROM tokens WHERE expires_at < now() FOR UPDATE SKIP LOCKED)
    ), old_sessions AS (
      DELETE FROM browser_sessions WHERE id IN (
        SELECT id FROM browser_sessions WHERE expires_at < now() FOR UPDATE SKIP LOCKED)
    )
    DELETE FROM failed_sign_ins WHERE key IN (
      SELECT key FROM failed_sign_ins WHERE expires_at < now() FOR UPDATE SKIP LOCKED)`;
}

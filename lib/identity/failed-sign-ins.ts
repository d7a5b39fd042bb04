import { type Expression, sql } from 'kysely';

import { digest } from '@/lib/auth/secrets';
import type { Db } from '@/lib/db/database';
import { ago, kysely } from '@/lib/db/query';
import { ServiceError } from '@/lib/model/errors';

import type { SignInContext } from './context';

export interface Attempt {
  account: string;
  address: string;
}

const MINUTE_MS = 60_000;
const EXPIRING = [
  ['tokens', 'hash'],
  ['browser_sessions', 'id'],
  ['failed_sign_ins', 'key'],
] as const;

/**
 * Runs a check of a secret, and keeps its verdict back once the account has failed too often
 * from that address within a minute.
 *
 * The deciding count is taken after the check, by the statement that also records it. So parallel
 * guesses learn no more verdicts than the limit, and parallel good sign-ins never use it up.
 */
export async function limitFailures(
  { db, settings, log }: SignInContext,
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

  const query = kysely(db);
  const earlier = await query
    .selectFrom('failed_sign_ins')
    .select((eb) => eb.fn<number>('cardinality', [recent(eb.ref('times'))]).as('failures'))
    .where('key', '=', key)
    .executeTakeFirst();
  refuseAt(earlier?.failures);

  const passed = await check();
  const added = passed ? 0 : 1;
  const latest = await query
    .insertInto('failed_sign_ins')
    .values({ key, times: passed ? sql`'{}'` : sql`ARRAY[now()]`, expires_at: ago(-MINUTE_MS) })
    .onConflict((conflict) =>
      conflict.column('key').doUpdateSet(({ ref }) => ({
        times: sql`${ref('excluded.times')} || ${recent(ref('failed_sign_ins.times'))}`,
        expires_at: ref('excluded.expires_at'),
      })),
    )
    .returning(({ fn }) => fn<number>('cardinality', ['times']).as('failures'))
    .executeTakeFirstOrThrow();
  refuseAt(latest.failures - added);

  if (!passed) log.warn({ address: attempt.address }, 'A sign-in failed');
  await sweepExpired(db);
  return passed;
}

/** Skips locked rows, so that tidying up never waits for a change, or deadlocks with one. */
export async function sweepExpired(db: Db): Promise<void> {
  const query = kysely(db);
  for (const [table, key] of EXPIRING) {
    const expired = query
      .selectFrom(table)
      .select(key)
      .where('expires_at', '<', ago(0))
      .forUpdate()
      .skipLocked();
    await query.deleteFrom(table).where(key, 'in', expired).execute();
  }
}

function recent(times: Expression<unknown>): Expression<unknown> {
  return sql`ARRAY(SELECT at FROM unnest(${times}) AS at WHERE at > ${ago(MINUTE_MS)})`;
}

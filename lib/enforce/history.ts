import { randomUUID } from 'node:crypto';

import type { Db } from '@/lib/db/database';

import { RECONCILER_LOCK } from './leadership';

/** A state of the database, as OVN or an agent remembers it: a term's token, and a generation. */
export interface Moment {
  readonly token: string;
  readonly generation: number;
}

/** The last generation of each term that a database has been through, by the term's token. */
export type TermEnds = Readonly<Record<string, number>>;

/**
 * Whether a database has been through a state. One restored from a backup has not, however far its
 * own counter has run since: the term is unknown to it, or ended sooner.
 */
export function isInHistory(ends: TermEnds, { token, generation }: Moment): boolean {
  return Object.hasOwn(ends, token) && generation <= (ends[token] as number);
}

export async function isInOurHistory(db: Db, moment: Moment): Promise<boolean> {
  const terms = await db.$queryRaw<{ last: number }[]>`
    SELECT coalesce(next.first_generation, generation)::float8 AS last
    FROM installation, epochs AS term LEFT JOIN epochs AS next ON next.number = term.number + 1
    WHERE term.token = ${moment.token}`;
  return terms.some(({ last }) => isInHistory({ [moment.token]: last }, moment));
}

/** A state as a server read it. There is no token before the first term. */
interface Reading {
  readonly token: string | null;
  readonly generation: number;
}

/** Whether the database has lost a state that it was seen in. Only a new term costs a query. */
export async function wasRolledBack(db: Db, seen: Reading, now: Reading): Promise<boolean> {
  const { token, generation } = seen;
  if (now.generation < generation) return true;
  if (token === null || token === now.token) return false;
  return !(await isInOurHistory(db, { token, generation }));
}

/**
 * Ends a term, unless another has begun. The database does so itself at the first write after a
 * restore that it can notice; this is for one that it cannot, such as a machine's saved memory.
 */
export async function closeTerm(db: Db, token: string | null): Promise<void> {
  await db.$executeRaw`
    INSERT INTO epochs (number, token, first_generation)
    SELECT number + 1, ${randomUUID()}, generation
    FROM installation, epochs WHERE token = ${token} FOR UPDATE OF installation
    ON CONFLICT DO NOTHING`;
}

/**
 * Ends the last term, unless a server is still leading it. Call it before the first write, even
 * without OVN: the writes to a restored database would otherwise pass for those that it has lost.
 */
export async function closeLastTerm(db: Db): Promise<void> {
  await db.$executeRaw`
    INSERT INTO epochs (number, token, first_generation)
    SELECT (SELECT coalesce(max(number), 0) + 1 FROM epochs), ${randomUUID()}, generation
    FROM installation WHERE pg_try_advisory_xact_lock(${RECONCILER_LOCK}) FOR UPDATE
    ON CONFLICT DO NOTHING`;
}

import { randomUUID } from 'node:crypto';

import { type Expression, sql, type SqlBool } from 'kysely';

import type { Db } from '@/lib/db/database';
import { kysely } from '@/lib/db/query';
import { advisoryKey } from '@/lib/db/transaction';

export const RECONCILER_LOCK = advisoryKey('reconciler');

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
  const terms = await kysely(db)
    .selectFrom(['installation', 'epochs as term'])
    .leftJoin('epochs as next', (join) =>
      join.on('next.number', '=', (eb) => eb('term.number', '+', 1)),
    )
    .select(({ fn }) => fn.coalesce('next.first_generation', 'generation').as('last'))
    .where('term.token', '=', moment.token)
    .execute();
  return terms.some(({ last }) => isInHistory({ [moment.token]: Number(last) }, moment));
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
  if (token === null) return;
  const isNewest = kysely(db)
    .selectFrom('epochs')
    .select('token')
    .orderBy('number', 'desc')
    .limit(1);
  await beginTerm(db, sql`${isNewest} = ${token}`);
}

/**
 * Ends the last term, unless a server is still leading it. Call it before the first write, even
 * without OVN: the writes to a restored database would otherwise pass for those that it has lost.
 */
export async function closeLastTerm(db: Db): Promise<void> {
  await beginTerm(db, sql`pg_try_advisory_xact_lock(${RECONCILER_LOCK})`);
}

export interface Term {
  readonly epoch: number;
  readonly token: string;
}

/**
 * Gives nothing if the condition fails, or another term began at the same moment. Locking the
 * counter makes `first_generation` bound all that the term before can have seen.
 */
export function beginTerm(
  db: Db,
  condition: Expression<SqlBool> = sql`true`,
): Promise<Term | undefined> {
  const query = kysely(db);
  const last = query.selectFrom('epochs').select(({ fn }) => fn.max('number').as('number'));
  const next = query
    .selectFrom('installation')
    .select([
      sql<number>`coalesce(${last}, 0) + 1`.as('number'),
      sql.val(randomUUID()).as('token'),
      'generation',
    ])
    .where(condition)
    .forUpdate();
  return query
    .insertInto('epochs')
    .columns(['number', 'token', 'first_generation'])
    .expression(next)
    .onConflict((conflict) => conflict.doNothing())
    .returning(['number as epoch', 'token'])
    .executeTakeFirst();
}

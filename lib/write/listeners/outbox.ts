import type { ObjectKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import { kysely, textArray } from '@/lib/db/query';

/** Every server on the database listens here; PostgreSQL delivers the generation at the commit. */
export const OUTBOX_CHANNEL = 'portcullis_outbox';

/** A server that falls further behind than this compiles everything afresh. */
const ENTRIES_KEPT = 1000n;

/**
 * Queues the changed objects for compiling, under the next generation, and gives that. The counter's row stays
 * locked until the commit, so generations commit in order and without gaps. Call it last.
 */
export async function queueKeys(db: Db, keys: readonly ObjectKey[]): Promise<number | undefined> {
  const subjects = [...new Set(keys)];
  if (subjects.length === 0) return undefined;
  const { generation } = await kysely(db)
    .with('next', (query) =>
      query
        .updateTable('installation')
        .set((eb) => ({ generation: eb('generation', '+', 1n) }))
        .returning('generation'),
    )
    .with('pruned', (query) =>
      query
        .deleteFrom('outbox')
        .where('generation', '=', (eb) =>
          eb
            .selectFrom('next')
            .select((next) => next('next.generation', '-', ENTRIES_KEPT).as('oldest')),
        ),
    )
    .insertInto('outbox')
    .values((eb) => ({
      generation: eb.selectFrom('next').select('next.generation'),
      subjects: textArray(subjects),
    }))
    .returning(({ cast, fn, val }) => [
      'generation',
      cast(fn('pg_notify', [val(OUTBOX_CHANNEL), cast('generation', 'text')]), 'text').as('sent'),
    ])
    .executeTakeFirstOrThrow();
  return Number(generation);
}

import { type CompiledKind, type ObjectKey, splitKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import { groupBy } from '@/lib/policy/group-by';

/** For one table, the column that holds each kind of changed object's id. */
type Links = Partial<Record<CompiledKind, string>>;

/** Runs a query, which must lack a WHERE of its own, on the rows that the changes reach. */
export type Reached = <Row>(links: Links, query: string) => Promise<Row[]>;

/** Without a list of changes, every row is reached. */
export function reachedBy({ sql }: Db, changed: readonly ObjectKey[] | undefined): Reached {
  if (!changed) return (_, query) => sql.built(query);
  const byKind = groupBy(changed.map(splitKey), ({ kind }): string => kind);
  return async (links, query) => {
    const used = Object.entries(links).filter(([kind]) => byKind.has(kind));
    if (used.length === 0) return [];
    const tests = used.map(([, column], index) => `${column} = ANY($${index + 1}::text[])`);
    const ids = used.map(([kind]) => byKind.get(kind)?.map(({ id }) => id));
    return sql.built(`${query} WHERE ${tests.join(' OR ')}`, ...ids);
  };
}

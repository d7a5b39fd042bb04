import type { Sql } from '@/lib/db/sql';

/**
 * Runs a query that may give thousands of rows, and fetches them as one JSON array a column, which
 * halves the time of both sides. `columns` are the query's, by name; times come back as text.
 */
export async function selectMany<Row>(
  sql: Sql,
  columns: readonly (keyof Row & string)[],
  query: string,
  ...values: unknown[]
): Promise<Row[]> {
  const arrays = columns.map((name) => `json_agg(${name})`);
  const [found] = await sql.built<{ arrays: (unknown[] | null)[] }>(
    `SELECT json_build_array(${arrays}) AS arrays FROM (${query}) found`,
    ...values,
  );
  const blank = Object.fromEntries(columns.map((name) => [name, null as unknown]));
  const rows = (found?.arrays[0] ?? []).map(() => ({ ...blank }));
  columns.forEach((name, column) => {
    const cells = found?.arrays[column] ?? [];
    rows.forEach((row, index) => (row[name] = cells[index]));
  });
  return rows as Row[];
}

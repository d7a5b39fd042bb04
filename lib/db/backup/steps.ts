import type pg from 'pg';

/** The rows of the database that a restore replaces, as JSON, by table. */
export type Latest = ReadonlyMap<string, string>;

/** A statement that reads those rows as `latest_TABLE`, and may return a column `note`. */
export type Step = string;

/** Gives the notes. The rows go in as values, since the user may not be allowed temporary tables. */
export async function runSteps(
  client: pg.ClientBase,
  latest: Latest,
  steps: readonly Step[],
): Promise<string[]> {
  const notes: string[] = [];
  for (const step of steps) {
    const tables = [...latest.keys()].filter((table) => step.includes(`latest_${table}`));
    const sources = tables.map(
      (table, index) =>
        `latest_${table} AS (SELECT * FROM json_populate_recordset(NULL::${table}, $${index + 1}))`,
    );
    const { rows } = await client.query<{ note: string }>(
      sources.length > 0 ? `WITH ${sources.join()} ${step}` : step,
      tables.map((table) => latest.get(table)),
    );
    notes.push(...rows.map(({ note }) => note).sort());
  }
  return notes;
}

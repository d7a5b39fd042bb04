/** A plan made for a few values can be far too slow for many, so those are planned each time. */
const MOST_VALUES_PREPARED = 50;
/** Each connection keeps every plan, and Prisma's filters can make statements without end. */
const MOST_STATEMENTS_PREPARED = 600;

const names = new Map<string, string>();

/** The name under which connections keep a statement's plan; empty if it is not worth keeping. */
export function statementName({ sql, args }: { sql: string; args: readonly unknown[] }): string {
  if (args.flat().length > MOST_VALUES_PREPARED) return '';
  if (!names.has(sql) && names.size < MOST_STATEMENTS_PREPARED) names.set(sql, `s${names.size}`);
  return names.get(sql) ?? '';
}

import type pg from 'pg';

/**
 * A statement straight to the driver, at a third of the cost of one through Prisma: for the paths
 * that every write takes. Values are always sent as parameters.
 */
export interface Sql {
  <Row = never>(text: TemplateStringsArray, ...values: unknown[]): Promise<Row[]>;
  /** For a statement that is put together from our own table and column names. */
  built<Row = never>(text: string, ...values: unknown[]): Promise<Row[]>;
}

export type RunQuery = (query: pg.QueryConfig) => Promise<pg.QueryResult>;

/** A plan made for a few values can be far too slow for many, so those are planned each time. */
const MOST_VALUES_PREPARED = 50;
/** Each connection keeps every plan, and Prisma's filters can make statements without end. */
const MOST_STATEMENTS_PREPARED = 400;

const names = new Map<string, string>();

export function countValues(values: readonly unknown[]): number {
  return values.reduce<number>((sum, each) => sum + (Array.isArray(each) ? each.length : 1), 0);
}

/** The name under which connections keep a statement's plan, if it is worth keeping. */
export function statementName(
  text: string,
  values: readonly unknown[],
  mostNames = MOST_STATEMENTS_PREPARED,
): string | undefined {
  if (countValues(values) > MOST_VALUES_PREPARED) return undefined;
  if (!names.has(text) && names.size < mostNames) names.set(text, `s${names.size}`);
  return names.get(text);
}

/** Our own statements are few, and the busiest, so they are named however many others have been. */
export function sqlOn(run: RunQuery): Sql {
  const built = async <Row>(text: string, ...values: unknown[]): Promise<Row[]> =>
    (await run({ name: statementName(text, values, Infinity), text, values })).rows as Row[];
  const tagged = <Row>(parts: TemplateStringsArray, ...values: unknown[]): Promise<Row[]> =>
    built<Row>(
      parts.reduce((text, part, index) => `${text}$${index}${part}`),
      ...values,
    );
  return Object.assign(tagged, { built });
}

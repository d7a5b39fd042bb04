import { isStorable } from './validate';

export type SearchParams = Record<string, string | string[] | undefined>;

export interface TableQuery<Sort extends string = string> {
  readonly q: string;
  readonly sort: Sort;
  readonly order: 'asc' | 'desc';
  readonly page: number;
}

export interface TablePage<Row> {
  readonly rows: readonly Row[];
  /** How many rows pass the filter, on all pages. */
  readonly total: number;
  /** As answered: a page past the end becomes the last. */
  readonly query: TableQuery;
}

export const PAGE_SIZE = 50;
const MAX_FILTER_LENGTH = 255;

export function firstParam(params: SearchParams, name: string): string | undefined {
  const value = params[name];
  return Array.isArray(value) ? value[0] : value;
}

/** The parameter's value if it is one of the choices, and otherwise the first choice. */
export function choiceParam<const Choice extends string>(
  params: SearchParams,
  name: string,
  choices: readonly [Choice, ...Choice[]],
): Choice {
  return choices.find((choice) => choice === firstParam(params, name)) ?? choices[0];
}

/** Reads `?q=web&sort=-name&page=2`. An address can be mistyped, so nonsense gives the defaults. */
export function parseTableQuery<const Sort extends string>(
  params: SearchParams,
  sorts: readonly [Sort, ...Sort[]],
): TableQuery<Sort> {
  const given = firstParam(params, 'sort');
  const sort = sorts.find((name) => given === name || given === `-${name}`) ?? sorts[0];
  const page = firstParam(params, 'page') ?? '';
  return {
    q: filterText(firstParam(params, 'q') ?? ''),
    sort,
    order: given === `-${sort}` ? 'desc' : 'asc',
    page: /^[1-9]\d{0,6}$/.test(page) ? Number(page) : 1,
  };
}

/** Makes typed text fit to be sent to the database. */
export function filterText(text: string): string {
  const characters = [...text.trim()].slice(0, MAX_FILTER_LENGTH);
  return characters.map((character) => (isStorable(character) ? character : '\ufffd')).join('');
}

/** A Prisma filter for text anywhere in a column. Prisma leaves LIKE's wildcards unescaped. */
export function containing(text: string): { contains: string; mode: 'insensitive' } {
  return { contains: text.replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' };
}

export async function loadTablePage<Row>(
  query: TableQuery,
  total: number,
  loadRows: (window: { skip: number; take: number }) => Promise<Row[]> | Row[],
): Promise<TablePage<Row>> {
  const page = Math.min(query.page, Math.max(1, Math.ceil(total / PAGE_SIZE)));
  const rows = await loadRows({ skip: (page - 1) * PAGE_SIZE, take: PAGE_SIZE });
  return { rows, total, query: { ...query, page } };
}

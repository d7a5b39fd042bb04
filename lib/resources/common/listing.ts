import { fieldError } from '@/lib/model/errors';
import { quoted } from '@/lib/policy/parsed';

import type { Filter } from './filters';

export interface ListQuery {
  filters?: Record<string, string[]>;
  sort?: { key: string; descending: boolean }[];
  page?: { limit: number; marker?: string; reverse?: boolean };
}

/** Some of a collection, and how it was paged. */
export interface Page<Item> {
  items: Item[];
  page: ListQuery['page'];
}

/** What a collection can be filtered and sorted by. */
export interface Listing {
  filters: Record<string, Filter>;
  sortKeys: readonly string[];
}

interface FindArgs {
  where: object;
  orderBy: object[];
  take?: number;
}

interface Source<Row> {
  /** The rows that exist for the caller. */
  scope: object;
  rows(args: FindArgs): Promise<Row[]>;
  ids(args: FindArgs & { select: { id: true } }): Promise<{ id: string }[]>;
}

const SORT_COLUMNS: Record<string, string> = {
  tenant_id: 'project_id',
  target_tenant: 'target_project',
};

/** Filters, sorts and pages a collection as Neutron does. */
export async function listRows<Row>(
  listing: Listing,
  query: ListQuery,
  source: Source<Row>,
): Promise<Row[]> {
  const { limit, marker, reverse = false } = query.page ?? {};
  const matching = { AND: [source.scope, ...conditionsOf(listing, query)] };
  const args = { where: matching, orderBy: orderOf(listing, query, reverse), take: limit };
  const after = marker === undefined ? {} : await afterMarker(marker, query, args, source);
  const rows = await source.rows({ ...args, where: { AND: [matching, after] } });
  return reverse ? rows.reverse() : rows;
}

function conditionsOf({ filters }: Listing, query: ListQuery): object[] {
  return Object.entries(query.filters ?? {}).map(([key, given]) => {
    const filter = Object.hasOwn(filters, key) ? filters[key] : undefined;
    if (!filter) {
      const message = `${quoted(key)} is not a filter. Use one of: ${Object.keys(filters).join(', ')}.`;
      throw fieldError('HTTPBadRequest', key, message);
    }
    const values = given.filter((value) => value !== '');
    return values.length > 0 ? filter(values, key) : {};
  });
}

function orderOf({ sortKeys }: Listing, { sort = [] }: ListQuery, reverse: boolean): object[] {
  const order = new Map<string, 'asc' | 'desc'>();
  // The id comes last so that the order is total, and pages neither skip nor repeat a row.
  for (const { key, descending } of [...sort, { key: 'id', descending: false }]) {
    if (!sortKeys.includes(key)) {
      const message = `${quoted(key)} is not a sort key. Use one of: ${sortKeys.join(', ')}.`;
      throw fieldError('HTTPBadRequest', 'sort_key', message);
    }
    const column = SORT_COLUMNS[key] ?? key;
    if (!order.has(column)) order.set(column, descending === reverse ? 'asc' : 'desc');
  }
  return [...order].map(([column, direction]) => ({ [column]: direction }));
}

/** An unknown marker is ignored, and so is one that the caller may not see. */
async function afterMarker(
  marker: string,
  query: ListQuery,
  { where, orderBy, take = Infinity }: FindArgs,
  source: Source<unknown>,
): Promise<object> {
  const select = { id: true } as const;
  const markerRow = { AND: [source.scope, { id: marker }] };
  if ((await source.ids({ where: markerRow, orderBy, select })).length === 0) return {};
  if (!query.sort?.length) return { id: query.page?.reverse ? { lt: marker } : { gt: marker } };

  // Prisma cannot compare enums or booleans, so the marker's place is found among the ordered ids.
  // It also drops an empty condition from an OR, and an operator's `where` may be one.
  const others = { AND: [where, { id: { not: marker } }] };
  const ordered = await source.ids({ where: { OR: [others, markerRow] }, orderBy, select });
  const start = ordered.findIndex(({ id }) => id === marker) + 1;
  return { id: { in: ordered.slice(start, start + take).map(({ id }) => id) } };
}

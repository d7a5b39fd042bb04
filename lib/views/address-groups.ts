import type { Prisma } from '@/lib/db/database';
import { authorize, byId, notFound, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { prefixesOfList } from '@/lib/model/load-remotes';
import {
  loadTablePage,
  parseTableQuery,
  type SearchParams,
  type TablePage,
} from '@/lib/model/table-query';
import {
  containsPrefix,
  formatHostOrPrefix,
  isPrivate,
  parsePrefix,
  type Prefix,
  prefixesOverlap,
  storedPrefix,
} from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';

import { type Listing, loadListing, shareableScopes } from './listing';
import { addressGroupsMatching } from './matching';
import { type GroupSummary, summarizeGroup, type WithUse, withUse } from './summary';

const PREVIEWED = 3;

export interface AddressGroupRow extends GroupSummary {
  entryCount: number;
  firstEntries: string[];
}

export interface AddressEntry {
  /** The address or prefix. */
  id: string;
  reach: 'anywhere' | 'public' | 'private';
  /** A wider entry that holds all of this one, so that removing this one closes nothing. */
  within: string | undefined;
}

type Listed = Omit<AddressEntry, 'reach'> & { prefix: Prefix };
type Stored = Prisma.AddressGroupGetPayload<{ include: WithUse }>;

export function viewAddressGroups(
  read: Read,
  params: SearchParams,
): Promise<Listing<AddressGroupRow>> {
  const include = withUse(read);
  return loadListing<Prisma.AddressGroupWhereInput, AddressGroupRow>(read, params, {
    scopes: shareableScopes(read.actor),
    matching: (q) => addressGroupsMatching(read, q),
    count: (where) => read.db.addressGroup.count({ where }),
    ids: (window) => read.db.addressGroup.findMany(window),
    rows: async (window) =>
      (await read.db.addressGroup.findMany({ ...window, include })).map((row) =>
        present(read, row),
      ),
  });
}

export async function viewAddressGroup(
  read: Read,
  id: string,
  params: SearchParams,
): Promise<{ group: AddressGroupRow; entries: TablePage<AddressEntry>; stored: string[] }> {
  authorize(read, 'policy:read');
  const where = { ...byId(id), ...visibleTo(read.actor) };
  const row =
    (await read.db.addressGroup.findFirst({ where, include: withUse(read) })) ??
    notFound('Address group', id);

  const query = parseTableQuery(params, ['address']);
  const all = listed(prefixesOfList(row.id, row.addresses));
  const [sought, text] = [parsePrefix(query.q), query.q.toLowerCase()];
  const matches = all.filter(({ prefix, id }) =>
    sought ? prefixesOverlap(prefix, sought) : id.includes(text),
  );
  if (query.order === 'desc') matches.reverse();

  const entries = await loadTablePage(query, matches.length, ({ skip, take }) =>
    matches.slice(skip, skip + take).map(presentEntry),
  );
  return { group: present(read, row), entries, stored: all.map((entry) => entry.id) };
}

function present(read: Read, row: Stored): AddressGroupRow {
  return {
    ...summarizeGroup(read, row),
    entryCount: row.addresses.length,
    firstEntries: row.addresses.slice(0, PREVIEWED).map(storedPrefix).map(formatHostOrPrefix),
  };
}

/** Sorted, so that a wider entry comes right before those that it holds. A long list is gone through once, not for each page. */
const listed = remembered((prefixes: readonly Prefix[]): Listed[] => {
  let widest: Listed | undefined;
  return prefixes.toSorted(comparePrefixes).map((prefix) => {
    const within = widest && containsPrefix(widest.prefix, prefix) ? widest.id : undefined;
    const entry = { prefix, id: formatHostOrPrefix(prefix), within };
    if (within === undefined) widest = entry;
    return entry;
  });
});

function presentEntry({ prefix, id, within }: Listed): AddressEntry {
  const space = isPrivate(prefix) ? 'private' : 'public';
  return { id, reach: prefix.length === 0 ? 'anywhere' : space, within };
}

function comparePrefixes(a: Prefix, b: Prefix): number {
  return a.family - b.family || Number(a.value - b.value) || a.length - b.length;
}

import { type SelectQueryBuilder, sql } from 'kysely';
import { LRUCache } from 'lru-cache';

import type { Db } from '@/lib/db/database';
import { allOf, anyOf, kysely, type Tables } from '@/lib/db/query';
import { groupBy } from '@/lib/policy/group-by';
import { countsAsGroupSource } from '@/lib/policy/group-source';
import { listEdit } from '@/lib/policy/list-edit';
import { type Prefix, storedPrefix } from '@/lib/policy/prefix';
import type { Rule } from '@/lib/policy/rule';

/** What a security group stands for when a rule names it as its remote. */
export interface Members {
  /** As stored: `sourcesAmong` reads them. */
  addresses: string[];
  projectIds: string[];
}

/** Checks no permission, and reads the members of every project. */
export async function loadMembers(
  db: Db,
  groupIds: readonly string[],
  exceptInterfaceIds: readonly string[] = [],
): Promise<Map<string, Members>> {
  if (groupIds.length === 0) return new Map();
  const query = kysely(db);
  const withdrawn = query
    .selectFrom('adoptions')
    .select('interface_id')
    .where('is_withdrawn', '=', true);
  const rows = await query
    .selectFrom('memberships as member')
    .innerJoin('interfaces', 'interfaces.id', 'member.interface_id')
    .leftJoin(heldAddresses(db).as('held'), 'held.interface_id', 'member.interface_id')
    .select(({ fn, ref }) => [
      'security_group_id',
      'project_id',
      fn.jsonAgg(ref('ip_address')).as('addresses'),
    ])
    .where('security_group_id', '=', anyOf(groupIds))
    .where('member.interface_id', '<>', allOf(exceptInterfaceIds))
    .where('member.interface_id', 'not in', withdrawn)
    .where('quarantined_at', 'is', null)
    .groupBy(['security_group_id', 'project_id'])
    .execute();
  const byGroup = groupBy(rows, (row) => row.security_group_id);
  return new Map(
    groupIds.map((id) => {
      const own: typeof rows = byGroup.get(id) ?? [];
      const addresses = own.flatMap((row) => row.addresses).filter((address) => address !== null);
      return [id, { addresses, projectIds: own.map((row) => row.project_id) }];
    }),
  );
}

/** The entries of address groups, as stored. Checks no permission. */
export async function loadAddressLists(
  db: Db,
  ids: readonly string[],
): Promise<Map<string, string[]>> {
  if (ids.length === 0) return new Map();
  const rows = await kysely(db)
    .selectFrom('address_groups')
    // The driver takes ten times as long over an array as JSON.parse does.
    .select(['id', sql<string>`to_json(addresses)::text`.as('json')])
    .where('id', '=', anyOf(ids))
    .execute();
  return new Map(rows.map(({ id, json }) => [id, JSON.parse(json) as string[]]));
}

/** A block list is read for nearly every answer, and changes seldom. */
const LONG_LIST = 1000;
const longLists = new LRUCache<string, { entries: readonly string[]; prefixes: Prefix[] }>({
  maxSize: 250_000,
  sizeCalculation: ({ entries }) => entries.length,
});

/** The same object while a long list stays the same, so that what is worked out from it is remembered too. */
export function prefixesOfList(id: string, entries: readonly string[]): readonly Prefix[] {
  if (entries.length < LONG_LIST) return entries.map(storedPrefix);
  const known = longLists.get(id) ?? { entries: [], prefixes: [] };
  const { kept, left, came } = listEdit(known.entries, entries);
  if (left.length + came.length === 0) return known.prefixes;
  const prefixes = kept.map((at) => known.prefixes[at] as Prefix).concat(came.map(storedPrefix));
  longLists.set(id, { entries, prefixes });
  return prefixes;
}

/** Every interface's fixed addresses and address pairs. */
export function heldAddresses(
  db: Db,
): SelectQueryBuilder<Tables, 'fixed_ips', { interface_id: string; ip_address: string }> {
  const columns = ['interface_id', 'ip_address'] as const;
  const query = kysely(db);
  return query
    .selectFrom('fixed_ips')
    .select(columns)
    .unionAll(query.selectFrom('address_pairs').select(columns));
}

export function sourcesAmong(addresses: readonly string[]): Prefix[] {
  return addresses.map(storedPrefix).filter(countsAsGroupSource);
}

/** The ids of the remotes of one kind that these rules name. */
export function remoteIdsIn(rules: Iterable<Rule>, kind: 'group' | 'address-group'): string[] {
  const ids = new Set<string>();
  for (const { remote } of rules) if (remote.kind === kind) ids.add(remote.id);
  return [...ids];
}

import { type Expression, sql, type SqlBool } from 'kysely';

import type { Prisma } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';
import { ownedBy, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { containing } from '@/lib/model/table-query';
import { parsePorts } from '@/lib/policy/parse-ports';
import { portSet } from '@/lib/policy/port-set';
import { formatPrefix, networkOf, parsePrefix } from '@/lib/policy/prefix';

/** As many characters as stand in for a missing name. Fewer would match by chance. */
const SHORT_ID_LENGTH = 8;

type Contains = ReturnType<typeof containing>;
type ByLabel =
  { name: Contains } | { description: Contains } | { tags: { has: string } } | { id: Contains };

interface Overlap {
  OR: { port_range_min: { lte: number }; port_range_max: { gte: number } }[];
}

/** The ways in which any named object can match typed text. */
export function byLabel(q: string): ByLabel[] {
  const text = containing(q);
  const byId = q.length >= SHORT_ID_LENGTH ? [{ id: text }] : [];
  return [{ name: text }, { description: text }, { tags: { has: q } }, ...byId];
}

/** Selects the stored ranges that hold any port of the text, if it reads as ports. */
export function rangesHolding(q: string): Overlap | undefined {
  const parsed = parsePorts(q);
  if (!parsed.ok || parsed.value.all) return undefined;
  return {
    OR: portSet(parsed.value.ranges).map(({ min, max }) => ({
      port_range_min: { lte: max },
      port_range_max: { gte: min },
    })),
  };
}

/** The text as PostgreSQL reads an `inet`, if it is an address or a prefix. */
export function asInet(q: string): string | undefined {
  const prefix = parsePrefix(q);
  return prefix && formatPrefix(networkOf(prefix));
}

export function idsOf(rows: readonly { id: string }[]): string[] {
  return rows.map(({ id }) => id);
}

export function portGroupsMatching(q: string): Prisma.PortGroupWhereInput {
  const some = rangesHolding(q);
  return { OR: [...byLabel(q), ...(some ? [{ ranges: { some } }] : [])] };
}

export async function addressGroupsMatching(
  { db, actor }: Read,
  q: string,
): Promise<Prisma.AddressGroupWhereInput> {
  const inet = asInet(q);
  if (!inet) return { OR: byLabel(q) };
  const visible = idsOf(
    await db.addressGroup.findMany({ where: visibleTo(actor), select: { id: true } }),
  );
  const holders = await kysely(db)
    .selectFrom('address_groups')
    .select('id')
    .where('id', '=', anyOf(visible))
    .where(({ ref }) => sql<SqlBool>`${inet}::inet && ANY(${ref('addresses')}::inet[])`)
    .execute();
  return { OR: [...byLabel(q), { id: { in: idsOf(holders) } }] };
}

export async function networksMatching(
  { db, actor }: Read,
  q: string,
): Promise<Prisma.NetworkWhereInput> {
  const bySubnet = { subnets: { some: { OR: [...byLabel(q), { cidr: containing(q) }] } } };
  const inet = asInet(q);
  if (!inet) return { OR: [...byLabel(q), bySubnet] };
  const holders = await kysely(db)
    .selectFrom('subnets')
    .select('network_id as id')
    .distinct()
    .where((eb) => eb.and(ownedBy(actor)))
    .where(({ ref }) => overlaps(ref('cidr'), inet))
    .execute();
  return { OR: [...byLabel(q), { id: { in: idsOf(holders) } }] };
}

export function overlaps(address: Expression<string | null>, inet: string): Expression<SqlBool> {
  return sql`${address}::inet && ${inet}::inet`;
}

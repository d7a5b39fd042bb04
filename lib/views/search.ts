import { sql } from 'kysely';
import { z } from 'zod';

import type { Prisma } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';
import { authorize, ownedBy, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { heldAddresses } from '@/lib/model/load-remotes';
import { toRange } from '@/lib/model/schemas/port-group-entries';
import { SUBJECT_KINDS } from '@/lib/model/subject';
import { containing, filterText } from '@/lib/model/table-query';
import { sentenceText } from '@/lib/policy/describe-rule';
import { formatRange, portSet } from '@/lib/policy/port-set';
import { portProtocol, SCTP, TCP, UDP } from '@/lib/policy/protocol';
import { policiesVisibleTo } from '@/lib/resources/operator-policies/read';

import {
  addressGroupsMatching,
  asInet,
  byLabel,
  idsOf,
  networksMatching,
  overlaps,
  portGroupsMatching,
  rangesHolding,
} from './matching';
import { sentencesFor } from './rule-sentences';
import { WITH_PROJECT } from './summary';

const PER_KIND = 8;
const DETAIL_ITEMS = 12;

/** A rule's protocol is stored by name or by number. For ICMP the range holds a type and a code. */
const PORT_PROTOCOLS = [TCP, UDP, SCTP].flatMap((number) =>
  [String(number), portProtocol(number) ?? []].flat(),
);

export const searchHit = z.object({
  kind: z.enum([...SUBJECT_KINDS, 'operator_policy']),
  id: z.string(),
  name: z.string(),
  detail: z.string().describe('What it holds, or the rule that matched'),
  project_name: z.string().nullable().describe("Null in the caller's own project"),
});

export type SearchHit = z.infer<typeof searchHit>;

interface Found {
  id: string;
  name: string;
  project_id: string;
  project: { name: string };
}

const FIRST_FEW = { orderBy: { name: 'asc' }, take: PER_KIND } as const;

/** Finds what the caller may see by name, description, tag or id, or by a port or an address in it. */
export async function search(read: Read, text: string): Promise<SearchHit[]> {
  authorize(read, 'policy:read');
  const q = filterText(text);
  if (q === '') return [];
  const hits: SearchHit[] = [];
  for (const find of [
    findSecurityGroups,
    findPortGroups,
    findAddressGroups,
    findInterfaces,
    findNetworks,
    findOperatorPolicies,
  ]) {
    hits.push(...(await find(read, q)));
  }
  const isAddress = asInet(q) !== undefined;
  const isBest = ({ kind, name }: SearchHit): boolean =>
    name.toLowerCase() === q.toLowerCase() || (isAddress && kind === 'interface');
  return [...hits.filter(isBest), ...hits.filter((other) => !isBest(other))];
}

function hit({ actor }: Read, kind: SearchHit['kind'], row: Found, detail: string): SearchHit {
  const project_name = row.project_id === actor.projectId ? null : row.project.name;
  return { kind, id: row.id, name: row.name, detail, project_name };
}

function briefly(items: readonly string[]): string {
  return [...items.slice(0, DETAIL_ITEMS), ...(items.length > DETAIL_ITEMS ? ['…'] : [])].join(
    ', ',
  );
}

async function findSecurityGroups(read: Read, q: string): Promise<SearchHit[]> {
  const rule = await rulesMatching(read, q);
  const rows = await read.db.securityGroup.findMany({
    ...FIRST_FEW,
    where: { AND: [visibleTo(read.actor), { OR: [...byLabel(q), { rules: { some: rule } }] }] },
    include: { ...WITH_PROJECT, rules: { where: rule, orderBy: { created_at: 'asc' }, take: 1 } },
  });
  const sentenceOf = await sentencesFor(
    read,
    rows.flatMap((row) => row.rules),
  );
  return rows.map((row) => {
    const [matched] = row.rules;
    return hit(
      read,
      'security_group',
      row,
      matched ? sentenceText(sentenceOf(matched)) : row.description,
    );
  });
}

async function rulesMatching({ db, actor }: Read, q: string): Promise<Prisma.RuleWhereInput> {
  const ways: Prisma.RuleWhereInput[] = [{ id: q }, { description: containing(q) }];
  const some = rangesHolding(q);
  if (some)
    ways.push({ ...some, protocol: { in: PORT_PROTOCOLS } }, { port_group: { ranges: { some } } });

  const inet = asInet(q);
  if (inet) {
    const groups = idsOf(
      await db.securityGroup.findMany({ where: visibleTo(actor), select: { id: true } }),
    );
    // One rule of each group, its narrowest.
    const rules = await kysely(db)
      .selectFrom('securitygrouprules')
      .select('id')
      .distinctOn('security_group_id')
      .where('security_group_id', '=', anyOf(groups))
      .where(({ ref }) => overlaps(ref('remote_ip_prefix'), inet))
      .orderBy('security_group_id')
      .orderBy(({ ref }) => sql`masklen(${ref('remote_ip_prefix')}::inet)`, 'desc')
      .execute();
    ways.push({ id: { in: idsOf(rules) } });
  }
  return { OR: ways };
}

async function findPortGroups(read: Read, q: string): Promise<SearchHit[]> {
  const rows = await read.db.portGroup.findMany({
    ...FIRST_FEW,
    where: { AND: [visibleTo(read.actor), portGroupsMatching(q)] },
    include: { ...WITH_PROJECT, ranges: true },
  });
  return rows.map((row) =>
    hit(read, 'port_group', row, briefly(portSet(row.ranges.map(toRange)).map(formatRange))),
  );
}

async function findAddressGroups(read: Read, q: string): Promise<SearchHit[]> {
  const where = { AND: [visibleTo(read.actor), await addressGroupsMatching(read, q)] };
  const rows = await read.db.addressGroup.findMany({ ...FIRST_FEW, where, include: WITH_PROJECT });
  return rows.map((row) => hit(read, 'address_group', row, briefly(row.addresses)));
}

async function findInterfaces(read: Read, q: string): Promise<SearchHit[]> {
  const rows = await read.db.interface.findMany({
    ...FIRST_FEW,
    where: { ...ownedBy(read.actor), OR: [...byLabel(q), ...(await byAddress(read, q))] },
    include: { ...WITH_PROJECT, fixed_ips: { orderBy: { position: 'asc' } } },
  });
  return rows.map((row) =>
    hit(read, 'interface', row, briefly(row.fixed_ips.map((fixed) => fixed.ip_address))),
  );
}

async function byAddress({ db, actor }: Read, q: string): Promise<Prisma.InterfaceWhereInput[]> {
  const inet = asInet(q);
  if (!inet) {
    // Without a separator, a port number would match pieces of addresses.
    if (!/[.:]/.test(q)) return [];
    return [{ mac_address: containing(q) }, { fixed_ips: { some: { ip_address: containing(q) } } }];
  }
  const query = kysely(db);
  const holding = query
    .selectFrom(heldAddresses(db).as('held'))
    .select('interface_id')
    .where(({ ref }) => overlaps(ref('ip_address'), inet));
  const holders = await query
    .selectFrom('interfaces')
    .select('id')
    .where((eb) => eb.and(ownedBy(actor)))
    .where('id', 'in', holding)
    .orderBy('name')
    .limit(PER_KIND)
    .execute();
  return [{ id: { in: idsOf(holders) } }];
}

async function findOperatorPolicies({ db, actor }: Read, q: string): Promise<SearchHit[]> {
  const description = containing(q);
  const ways = [
    { id: q },
    { name: containing(q) },
    { description },
    { rules: { some: { description } } },
  ];
  const rows = await db.operatorPolicy.findMany({
    ...FIRST_FEW,
    where: { AND: [policiesVisibleTo(actor), { OR: ways }] },
  });
  return rows.map(({ id, name, description: detail }) => ({
    kind: 'operator_policy',
    id,
    name,
    detail,
    project_name: null,
  }));
}

async function findNetworks(read: Read, q: string): Promise<SearchHit[]> {
  const where = { AND: [ownedBy(read.actor), await networksMatching(read, q)] };
  const rows = await read.db.network.findMany({
    ...FIRST_FEW,
    where,
    include: { ...WITH_PROJECT, subnets: true },
  });
  return rows.map((row) => hit(read, 'network', row, briefly(row.subnets.map(({ cidr }) => cidr))));
}

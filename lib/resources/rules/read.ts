import { isOperator } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import { BATCH_SIZE } from '@/lib/db/query';
import { authorize, byId, EVERYONE, notFound, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { SecurityGroupRule } from '@/lib/model/schemas/rules';
import { presentStandard } from '@/lib/model/schemas/standard';
import { formatPrefix, networkOf, storedPrefix } from '@/lib/policy/prefix';

import {
  choiceFilter,
  integerFilter,
  STANDARD_FILTERS,
  STANDARD_SORT_KEYS,
  textFilter,
} from '../common/filters';
import { type Listing, type ListQuery, listRows } from '../common/listing';

type RuleRow = Omit<Prisma.RuleModel, 'fingerprint'>;

const COLUMN_FILTERS = {
  security_group_id: textFilter(),
  direction: choiceFilter(['ingress', 'egress']),
  ethertype: choiceFilter(['IPv4', 'IPv6']),
  protocol: textFilter(),
  port_range_min: integerFilter,
  port_range_max: integerFilter,
  port_group_id: textFilter(),
  remote_ip_prefix: textFilter(),
  remote_group_id: textFilter(),
  remote_address_group_id: textFilter(),
};

export const ruleListing: Listing = {
  filters: { ...STANDARD_FILTERS, ...COLUMN_FILTERS },
  sortKeys: [...STANDARD_SORT_KEYS, ...Object.keys(COLUMN_FILTERS)],
};

export async function getRule(read: Read, id: string): Promise<SecurityGroupRule> {
  authorize(read, 'policy:read');
  const where = { ...byId(id), security_group: visibleTo(read.actor) };
  const row = await read.db.rule.findFirst({ where });
  return presentRule(row ?? notFound('Security group rule', id));
}

/** Lists the rules of every group that the caller can see, shared ones included. */
export async function listRules(read: Read, query: ListQuery = {}): Promise<SecurityGroupRule[]> {
  authorize(read, 'policy:read');
  const rows = await listRows(ruleListing, query, {
    scope: await visibleRules(read),
    rows: (args) => read.db.rule.findMany(args),
    ids: (args) => read.db.rule.findMany(args),
  });
  return rows.map(presentRule);
}

/** By the rules' own columns, as through their groups the database reads other projects' rules too. */
async function visibleRules({ actor, db }: Read): Promise<Prisma.RuleWhereInput> {
  if (isOperator(actor)) return {};
  const shares = await db.securityGroupShare.findMany({
    where: { target_project: { in: [actor.projectId, EVERYONE] } },
    select: { object_id: true },
    take: BATCH_SIZE + 1,
  });
  // Prisma sends each id as a parameter, and a statement takes only so many.
  if (shares.length > BATCH_SIZE) return { security_group: visibleTo(actor) };
  const sharedIds = shares.map((share) => share.object_id);
  return { OR: [{ project_id: actor.projectId }, { security_group_id: { in: sharedIds } }] };
}

export function presentRule(row: RuleRow): SecurityGroupRule {
  const prefix = row.remote_ip_prefix;
  // Each attribute that follows a leading spread costs V8 a new hidden class, for every object.
  return Object.assign(presentStandard(row), {
    security_group_id: row.security_group_id,
    direction: row.direction,
    ethertype: row.ethertype,
    protocol: row.protocol,
    port_range_min: row.port_range_min,
    port_range_max: row.port_range_max,
    port_group_id: row.port_group_id,
    remote_ip_prefix: prefix,
    normalized_cidr: prefix === null ? null : formatPrefix(networkOf(storedPrefix(prefix))),
    remote_group_id: row.remote_group_id,
    remote_address_group_id: row.remote_address_group_id,
    expires_at: row.expires_at?.toISOString().replace('.000Z', 'Z') ?? null,
  });
}

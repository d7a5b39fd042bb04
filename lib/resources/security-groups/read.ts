import type { Actor } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import { authorize, byId, notFound, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { SecurityGroup } from '@/lib/model/schemas/security-groups';
import { presentStandard } from '@/lib/model/schemas/standard';

import { flagFilter, STANDARD_FILTERS, STANDARD_SORT_KEYS, textFilter } from '../common/filters';
import { type Listing, type ListQuery, listRows } from '../common/listing';
import { presentRule } from '../rules/read';
import { sharedFilter, sharesReaching } from '../shares/shared-flag';

type Row = Prisma.SecurityGroupGetPayload<{ include: { rules: true; shares: true } }>;

const rules = {
  orderBy: [{ created_at: 'asc' }, { fingerprint: 'asc' }],
} satisfies Prisma.RuleFindManyArgs;

export function securityGroupListing(actor: Pick<Actor, 'projectId'>): Listing {
  return {
    filters: {
      ...STANDARD_FILTERS,
      name: textFilter(),
      stateful: flagFilter(),
      shared: sharedFilter(actor),
    },
    sortKeys: [...STANDARD_SORT_KEYS, 'name', 'stateful'],
  };
}

export async function getSecurityGroup(read: Read, id: string): Promise<SecurityGroup> {
  authorize(read, 'policy:read');
  const row = await read.db.securityGroup.findFirst({
    where: { ...byId(id), ...visibleTo(read.actor) },
    include: { rules, shares: { where: sharesReaching(read.actor) } },
  });
  return presentSecurityGroup(row ?? notFound('Security group', id));
}

export async function listSecurityGroups(
  read: Read,
  query: ListQuery = {},
): Promise<SecurityGroup[]> {
  authorize(read, 'policy:read');
  const include = { rules, shares: { where: sharesReaching(read.actor) } };
  const rows = await listRows(securityGroupListing(read.actor), query, {
    scope: visibleTo(read.actor),
    rows: (args) => read.db.securityGroup.findMany({ ...args, include }),
    ids: (args) => read.db.securityGroup.findMany(args),
  });
  return rows.map(presentSecurityGroup);
}

export function presentSecurityGroup(row: Row): SecurityGroup {
  return {
    ...presentStandard(row),
    name: row.name,
    stateful: row.stateful,
    shared: row.shares.length > 0,
    security_group_rules: row.rules.map(presentRule),
  };
}

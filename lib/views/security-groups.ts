import type { Prisma } from '@/lib/db/database';
import { authorize, byId, notFound, ownedBy, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { SearchParams } from '@/lib/model/table-query';
import { SCTP, TCP, UDP } from '@/lib/policy/protocol';

import { type Listing, loadListing, shareableScopes } from './listing';
import { byLabel, rangesHolding } from './matching';
import { canManage, type ObjectSummary, summarize, WITH_PROJECT } from './summary';

export interface GroupView extends ObjectSummary {
  stateful: boolean;
  isShared: boolean;
  ruleCount: number;
  /** Other projects' members are counted for the owner, and not for those it is shared with. */
  memberCount: number;
}

const include = {
  ...WITH_PROJECT,
  _count: { select: { rules: true, shares: true, memberships: true } },
} as const;

type Stored = Prisma.SecurityGroupGetPayload<{ include: typeof include }>;

export function viewSecurityGroups(read: Read, params: SearchParams): Promise<Listing<GroupView>> {
  const { securityGroup } = read.db;
  return loadListing<Prisma.SecurityGroupWhereInput, GroupView>(read, params, {
    scopes: shareableScopes(read.actor),
    matching,
    count: (where) => securityGroup.count({ where }),
    ids: (window) => securityGroup.findMany(window),
    rows: async (window) => present(read, await securityGroup.findMany({ ...window, include })),
  });
}

export async function viewSecurityGroup(read: Read, id: string): Promise<GroupView> {
  authorize(read, 'policy:read');
  const where = { ...byId(id), ...visibleTo(read.actor) };
  const [group] = await present(read, await read.db.securityGroup.findMany({ where, include }));
  return group ?? notFound('Security group', id);
}

/** By name, or by a port that one of the group's rules lists. */
function matching(q: string): Prisma.SecurityGroupWhereInput {
  const ranges = rangesHolding(q);
  if (!ranges) return { OR: byLabel(q) };
  const withPorts = ['tcp', 'udp', 'sctp', String(TCP), String(UDP), String(SCTP)];
  const listsPort = {
    protocol: { in: withPorts },
    OR: [ranges, { port_group: { ranges: { some: ranges } } }],
  };
  return { OR: [...byLabel(q), { rules: { some: listsPort } }] };
}

async function present(read: Read, rows: readonly Stored[]): Promise<GroupView[]> {
  const { db, actor } = read;
  const borrowed = rows.filter((row) => !canManage(actor, row));
  const counts = await db.membership.groupBy({
    by: ['security_group_id'],
    where: { security_group_id: { in: borrowed.map(({ id }) => id) }, interface: ownedBy(actor) },
    _count: true,
  });
  const ownMembers = new Map(counts.map((count) => [count.security_group_id, count._count]));
  return rows.map((row) => ({
    ...summarize(read, row),
    stateful: row.stateful,
    isShared: row._count.shares > 0,
    ruleCount: row._count.rules,
    memberCount: canManage(actor, row) ? row._count.memberships : (ownMembers.get(row.id) ?? 0),
  }));
}

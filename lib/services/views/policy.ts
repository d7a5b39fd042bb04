import { isOperator } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import type { CaptionedCoverage, RuleCaption } from '@/lib/policy/coverage/captions';
import { coverageOf } from '@/lib/policy/coverage/coverage';
import { describeRule, type Names } from '@/lib/policy/describe-rule';
import type { Filter } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import { nameOf } from '@/lib/policy/name-of';
import { storedPrefix } from '@/lib/policy/prefix';
import { type Direction, type Rule, toRule } from '@/lib/policy/rule';

import { visibleTo } from '../access';
import type { Read } from '../context';
import { toRange } from '../port-groups/entries';
import { loadGroupSources } from '../security-groups/sources';
import { canManage } from './summary';

export interface LoadedRule extends Rule {
  readonly description: string;
  readonly tags: readonly string[];
  readonly revision: number;
  /** It has an expiry. */
  readonly isTemporary: boolean;
  readonly expiresAt: Date | null;
  /** The id of the cluster that manages it, if that is the actor's to know. */
  readonly managedBy: string | null;
}

/** Some rules with all that they refer to. It holds other projects' addresses: keep it on the server. */
export interface Policy {
  readonly rules: readonly LoadedRule[];
  readonly addresses: Filter['addresses'];
  /** Only of the objects that the actor may see. */
  readonly names: Names;
  /** The groups that have addresses which the actor may not learn. */
  readonly concealed: ReadonlySet<string>;
  readonly statelessGroups: ReadonlySet<string>;
}

/** Checks no permission: `where` must select only rules of groups that the actor may see. */
export async function loadPolicy(read: Read, where: Prisma.RuleWhereInput): Promise<Policy> {
  const { db, actor } = read;
  const rows = await db.rule.findMany({
    where,
    orderBy: [{ direction: 'asc' }, { created_at: 'asc' }, { fingerprint: 'asc' }],
  });
  const idsIn = (column: keyof (typeof rows)[number] & `${string}_id`): string[] => [
    ...new Set(rows.flatMap((row) => row[column] ?? [])),
  ];
  const portGroupIds = idsIn('port_group_id');
  const remoteGroupIds = idsIn('remote_group_id');
  const addressGroupIds = idsIn('remote_address_group_id');

  const visible = (ids: string[]) => ({ id: { in: ids }, ...visibleTo(actor) });
  const select = { id: true, name: true } as const;
  const groups = await db.securityGroup.findMany({
    where: visible([...idsIn('security_group_id'), ...remoteGroupIds]),
    select: { ...select, stateful: true },
  });
  const named = [
    ...groups,
    ...(await db.portGroup.findMany({ where: visible(portGroupIds), select })),
    ...(await db.addressGroup.findMany({ where: visible(addressGroupIds), select })),
  ];
  const names = new Map(named.map((row) => [row.id, nameOf(row)]));

  const entries = await db.portRange.findMany({ where: { port_group_id: { in: portGroupIds } } });
  const entriesByGroup = groupBy(entries, (entry) => entry.port_group_id);
  const rangesOf = (id: string | null) => entriesByGroup.get(id ?? '')?.map(toRange);

  const members = [...(await loadGroupSources(db, remoteGroupIds))];
  const isStranger = (id: string): boolean => !isOperator(actor) && id !== actor.projectId;
  const withStrangers = members.flatMap(([id, { projectIds }]) =>
    projectIds.some(isStranger) ? id : [],
  );
  const addressGroups = await db.addressGroup.findMany({
    where: { id: { in: addressGroupIds } },
    select: { id: true, addresses: true },
  });
  const unnamed = [...remoteGroupIds, ...addressGroupIds].filter((id) => !names.has(id));
  return {
    rules: rows.map((row) => ({
      ...toRule(row, rangesOf(row.port_group_id)),
      description: row.description,
      tags: row.tags,
      revision: row.revision_number,
      isTemporary: row.expires_at !== null,
      expiresAt: row.expires_at,
      managedBy: canManage(actor, row) ? row.managed_by : null,
    })),
    addresses: new Map([
      ...members.map(([id, { addresses }]) => [id, addresses] as const),
      ...addressGroups.map(({ id, addresses }) => [id, addresses.map(storedPrefix)] as const),
    ]),
    names,
    concealed: new Set([...unnamed, ...withStrangers]),
    statelessGroups: new Set(groups.filter((group) => !group.stateful).map((group) => group.id)),
  };
}

/** What the coverage map needs, with nothing in it that the actor may not see. */
export function captionedCoverage(
  policy: Policy,
  direction: Direction,
  portSecurity = true,
): CaptionedCoverage {
  const { names, concealed } = policy;
  const coverage = coverageOf({ ...policy, portSecurity }, direction, concealed);
  const caption = (rule: LoadedRule): RuleCaption => ({
    sentence: describeRule(rule, names),
    description: rule.description,
    groupId: rule.groupId,
    groupName: names.get(rule.groupId) ?? '',
    stateless: policy.statelessGroups.has(rule.groupId),
  });
  const rules = policy.rules.filter((rule) => rule.direction === direction);
  const sourceIds = coverage.rows.flatMap(({ source }) => ('id' in source ? [source.id] : []));
  return {
    coverage,
    captions: {
      rules: Object.fromEntries(rules.map((rule) => [rule.id, caption(rule)])),
      sources: Object.fromEntries(sourceIds.map((id) => [id, { name: names.get(id) ?? null }])),
    },
  };
}

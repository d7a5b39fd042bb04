import { isOperator } from '@/lib/auth/permissions';
import { anyOf, kysely } from '@/lib/db/query';
import { ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { remoteIdsIn } from '@/lib/model/load-remotes';
import { widened } from '@/lib/policy/filter';
import type { OwnGroup, Inventory, GroupReference } from '@/lib/policy/findings/types';
import { groupBy } from '@/lib/policy/group-by';
import { nameOf } from '@/lib/policy/name-of';
import type { Rule } from '@/lib/policy/rule';
import { SENSITIVE_SERVICES } from '@/lib/policy/sensitive';
import { loadBackendPorts } from '@/lib/resources/clusters/backend-ports';
import { DEFAULT_GROUP_NAME } from '@/lib/resources/security-groups/default-group';

import { loadPolicy } from '../visible-policy';

/** Narrows what is examined, within what the actor owns. */
export interface Scope {
  projectId?: string;
  /** Only this security group. */
  groupId?: string;
}

export interface ProjectInventory extends Inventory {
  project: { id: string; name: string };
  rulesById: ReadonlyMap<string, Rule>;
}

interface Row {
  id: string;
  name: string;
  project: ProjectInventory['project'];
  shares: unknown[];
}

const ANY = { select: { id: true }, take: 1 } as const;
const COLUMNS = {
  id: true,
  name: true,
  project: { select: { id: true, name: true } },
  shares: ANY,
} as const;
const ORDER = [{ name: 'asc' as const }, { id: 'asc' as const }];

/** A frontend rule holds one port, so the database can pass over the groups of most balancers. */
const WORTH_A_LOOK = [
  { managed_by: null },
  { rules: { some: { port_range_min: { in: SENSITIVE_SERVICES.map(({ port }) => port) } } } },
];

/** One for each project in the scope. Checks no permission. */
export async function loadInventories(read: Read, scope: Scope): Promise<ProjectInventory[]> {
  const { db } = read;
  const owned = { AND: [ownedBy(read.actor), { project_id: scope.projectId }] };
  const groups = await db.securityGroup.findMany({
    where: { ...owned, id: scope.groupId, OR: WORTH_A_LOOK },
    select: {
      ...COLUMNS,
      stateful: true,
      managed_by: true,
      referring_rules: { select: { security_group_id: true } },
      _count: { select: { memberships: true, operator_rules: true } },
    },
    orderBy: ORDER,
  });
  const others = {
    where: owned,
    select: { ...COLUMNS, _count: { select: { rules: true, operator_rules: true } } },
    orderBy: ORDER,
  };
  const portGroups = groupBy(
    await db.portGroup.findMany({ ...others, where: { ...owned, managed_by: null } }),
    (row) => row.project.id,
  );
  const addressGroups = groupBy(await db.addressGroup.findMany(others), (row) => row.project.id);

  const stateless = new Set(groups.flatMap((group) => (group.stateful ? [] : group.id)));
  const isAnyScoped =
    (await db.operatorPolicy.count({ where: { security_group: { not: null } } })) > 0;
  const combinations = await loadCombinations(
    read,
    groups.filter(({ id }) => isAnyScoped || stateless.has(id)),
  );
  const memberships = groupBy(
    combinations.flatMap(({ projectId, groupIds }) =>
      groupIds.map((id) => ({ key: `${projectId} ${id}`, groupIds })),
    ),
    ({ key }) => key,
  );
  const memberGroupsOf = ({ id, project }: Row): string[][] =>
    memberships.get(`${project.id} ${id}`)?.map(({ groupIds }) => groupIds) ?? [];
  const ids = new Set([
    ...groups.map(({ id }) => id),
    ...combinations.flatMap(({ groupIds }) =>
      groupIds.some((id) => stateless.has(id)) ? groupIds : [],
    ),
  ]);
  const policy = await loadPolicy(read, { security_group_id: { in: [...ids] } });
  const rules = groupBy(policy.rules, (rule) => rule.groupId);
  const { operatorPolicies: policies, concealed } = policy;
  const rulesById = new Map(
    [...policy.rules, ...policies.flatMap((each) => each.rules)].map((rule) => [rule.id, rule]),
  );
  const inScopeOfPolicy = new Set(policies.flatMap(({ groupIds }) => groupIds ?? []));
  const addresses = widened(policy.addresses, policy.concealed);
  const withQuarantined = await findWithQuarantined(read, remoteIdsIn(policy.rules, 'group'));

  const groupsByProject = groupBy(groups, (row) => row.project.id);
  const backendPorts = await loadBackendPorts(db, [...groupsByProject.keys()]);
  const projects = new Map(
    [...groupsByProject, ...portGroups, ...addressGroups].map(([id, [{ project }]]) => [
      id,
      project,
    ]),
  );
  // Policies belong to no project, so their findings go with the one that the operator works in.
  const { projectId: home } = read.actor;
  const examinesPolicies =
    isOperator(read.actor) &&
    !scope.groupId &&
    (scope.projectId ?? home) === home &&
    policies.length > 0;
  if (examinesPolicies && !projects.has(home)) projects.set(home, { id: home, name: '' });
  const groupsOf = ({ id }: Row['project']): typeof groups => groupsByProject.get(id) ?? [];
  return [...projects.values()].map((project) => ({
    project,
    operator: {
      projectId: project.id,
      policies,
      concealed,
      isExamined: examinesPolicies && project.id === home,
    },
    managed: groupsOf(project)
      .map((row) => ({
        ...ownGroup('security_group', row, true),
        hasMembers: row._count.memberships > 0,
        memberGroups: memberGroupsOf(row),
        rules: (rules.get(row.id) ?? []).filter((rule) => rule.managedBy),
      }))
      .filter(({ rules }) => rules.length > 0),
    groups: groupsOf(project)
      .filter((row) => !row.managed_by)
      .map((row) => ({
        ...ownGroup(
          'security_group',
          row,
          row.referring_rules.some((rule) => rule.security_group_id !== row.id) ||
            row._count.operator_rules > 0 ||
            inScopeOfPolicy.has(row.id),
        ),
        stateful: row.stateful,
        isDefault: row.name === DEFAULT_GROUP_NAME,
        hasMembers: row._count.memberships > 0,
        rules: (rules.get(row.id) ?? []).filter((rule) => !rule.managedBy),
        backendPorts: backendPorts.get(row.id),
        memberGroups: memberGroupsOf(row),
        memberRules: (row.stateful ? [] : memberGroupsOf(row)).map((groupIds) =>
          groupIds.flatMap((id) => rules.get(id) ?? []),
        ),
      })),
    portGroups: (portGroups.get(project.id) ?? []).map((row) =>
      ownGroup('port_group', row, row._count.rules + row._count.operator_rules > 0),
    ),
    addressGroups: (addressGroups.get(project.id) ?? []).map((row) =>
      ownGroup('address_group', row, row._count.rules + row._count.operator_rules > 0),
    ),
    rulesById,
    addresses,
    withQuarantined,
    names: policy.names,
    mostRanges: read.limits.portGroupRanges,
  }));
}

function ownGroup(
  kind: GroupReference['kind'],
  { id, name, shares }: Row,
  isReferenced: boolean,
): OwnGroup {
  return {
    kind,
    id,
    name: nameOf({ id, name }),
    isShared: shares.length > 0,
    isReferenced,
  };
}

async function findWithQuarantined({ db }: Read, groupIds: string[]): Promise<Set<string>> {
  if (groupIds.length === 0) return new Set();
  const rows = await kysely(db)
    .selectFrom('memberships')
    .innerJoin('interfaces', 'interfaces.id', 'interface_id')
    .select('security_group_id')
    .where('security_group_id', '=', anyOf(groupIds))
    .where('quarantined_at', 'is not', null)
    .execute();
  return new Set(rows.map((row) => row.security_group_id));
}

/** The distinct sets of groups that the actor's running members of these groups are in. */
async function loadCombinations(
  { db, actor }: Read,
  groups: readonly { id: string }[],
): Promise<{ projectId: string; groupIds: string[] }[]> {
  if (groups.length === 0) return [];
  const rows = await db.combination.findMany({
    where: { ...ownedBy(actor), group_ids: { hasSome: groups.map(({ id }) => id) } },
  });
  return rows.map((row) => ({ projectId: row.project_id, groupIds: row.group_ids }));
}

import { LABELS, type Named, named } from '@/lib/analysis/running';
import { loadPolicy, type Policy } from '@/lib/analysis/visible-policy';
import { isOperator } from '@/lib/auth/permissions';
import { authorize, ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { type Analysis, defer, type Deferred, sizeOf } from '@/lib/model/deferred';
import { isEnforcing } from '@/lib/model/schemas/interfaces';
import {
  loadTablePage,
  parseTableQuery,
  type SearchParams,
  type TablePage,
} from '@/lib/model/table-query';
import {
  compareOpenings,
  internetOpenings,
  type Opening,
  openingsInLane,
} from '@/lib/policy/coverage/internet';
import { sourceRowsOf } from '@/lib/policy/coverage/sources';
import { familiesOf } from '@/lib/policy/describe-rule';
import { groupBy } from '@/lib/policy/group-by';
import type { Family } from '@/lib/policy/prefix';
import { unshuttableAmong } from '@/lib/resources/common/placement';

export interface OpeningRow extends Pick<Opening, 'service' | 'source'> {
  id: string;
  families: Family[];
  /** Null for a source that has no name, or none that the viewer may see. */
  sourceName: string | null;
  /** The first few. */
  interfaces: Named[];
  interfaceCount: number;
  /** The groups that open it, each with one of its rules that does. None: port security is off. */
  groups: (Named & { ruleId: string })[];
}

export interface Overview {
  openings: TablePage<OpeningRow>;
  reachableCount: number;
  unfilteredCount: number;
  interfaces: Named[];
  groups: (Named & { hasMembers: boolean })[];
}

/** The running interfaces that are filtered alike. */
interface Combination {
  portSecurity: boolean;
  groupIds: string[];
  interfaces: Named[];
}

interface OverviewInput extends Pick<Overview, 'interfaces' | 'groups'> {
  policy: Policy;
  combinations: Combination[];
  params: SearchParams;
}

type Found = Opening & { combination: Combination; index: number };
type Alike = [Found, ...Found[]];

const INTERFACES_NAMED = 6;

/** Of the actor's project; for an operator, of all. Costs by distinct combination of groups. */
export async function viewOverview(read: Read, params: SearchParams): Promise<Deferred<Overview>> {
  authorize(read, 'policy:read');
  const inUse = { memberships: { some: { interface: ownedBy(read.actor) } } };
  const { interfaces, combinations } = await loadInterfaces(read);
  const groupRows = await read.db.securityGroup.findMany({
    // Prisma takes an empty filter inside OR to select nothing, so an operator's is left out.
    where: isOperator(read.actor) ? {} : { OR: [ownedBy(read.actor), inUse] },
    select: { ...LABELS, memberships: { select: { interface_id: true }, take: 1 } },
    orderBy: { name: 'asc' },
  });
  const groups = groupRows.map((row) => ({
    ...named(read, row),
    hasMembers: row.memberships.length > 0,
  }));
  const policy = await loadPolicy(read, {
    direction: 'ingress',
    remote_group_id: null,
    security_group: inUse,
  });

  return defer(
    overview,
    { policy, interfaces, combinations, groups, params },
    sizeOf(policy) * combinations.length,
  );
}

export const overview: Analysis<OverviewInput, Overview> = { name: 'overview', run: overviewOf };

async function overviewOf({
  policy,
  interfaces,
  combinations,
  groups,
  params,
}: OverviewInput): Promise<Overview> {
  const found = openingsOf(combinations, policy);
  const rows = gather(found).sort(([a], [b]) => compareOpenings(a, b));
  const query = parseTableQuery(params, ['service']);
  return {
    openings: await loadTablePage(query, rows.length, ({ skip, take }) =>
      rows.slice(skip, skip + take).map((alike) => toRow(alike, groups, policy)),
    ),
    reachableCount: interfacesOf(found).length,
    unfilteredCount: combinations.find(({ portSecurity }) => !portSecurity)?.interfaces.length ?? 0,
    interfaces,
    groups,
  };
}

async function loadInterfaces(
  read: Read,
): Promise<{ interfaces: Named[]; combinations: Combination[] }> {
  const rows = await read.db.interface.findMany({
    where: ownedBy(read.actor),
    select: {
      ...LABELS,
      admin_state_up: true,
      network: { select: { admin_state_up: true } },
      port_security_enabled: true,
      enforcement_mode: true,
      memberships: { select: { security_group_id: true }, orderBy: { security_group_id: 'asc' } },
    },
    orderBy: { name: 'asc' },
  });
  const unshuttable = await unshuttableAmong(read.db, ownedBy(read.actor));
  const running = groupBy(
    rows.filter(
      (row) => (row.admin_state_up && row.network.admin_state_up) || unshuttable.has(row.id),
    ),
    (row) => isEnforcing(row) && JSON.stringify(row.memberships),
  );
  return {
    interfaces: rows.map((row) => named(read, row)),
    combinations: [...running.values()].map((alike) => ({
      portSecurity: isEnforcing(alike[0]),
      groupIds: alike[0].memberships.map((membership) => membership.security_group_id),
      interfaces: alike.map((row) => named(read, row)),
    })),
  };
}

function openingsOf(combinations: readonly Combination[], { rules, addresses }: Policy): Found[] {
  const rulesByGroup = groupBy(rules, (rule) => rule.groupId);
  const maps = combinations.map((combination) => {
    const { portSecurity, groupIds } = combination;
    const own = groupIds.flatMap((id) => rulesByGroup.get(id) ?? []);
    return {
      combination,
      rows: sourceRowsOf({ rules: own, portSecurity, addresses }, 'ingress', {
        isApart: () => true,
      }),
    };
  });
  const inLane = openingsInLane(maps.flatMap(({ rows }) => rows));
  return maps.flatMap(({ combination, rows }, index) =>
    internetOpenings(rows, inLane).map((opening) => ({ ...opening, combination, index })),
  );
}

/** A row for each service and source. Its two families share it if they reach the same interfaces. */
function gather(found: readonly Found[]): Alike[] {
  const perFamily = groupBy(
    found,
    (one) => `${one.key} ${one.family} ${one.combination.portSecurity}`,
  );
  const paired = groupBy(
    perFamily.values(),
    (same) => `${same[0].key} ${same.map(({ index }) => index)}`,
  );
  return [...paired.values()].map(([first, ...others]) => [...first, ...others.flat()]);
}

function toRow(alike: Alike, groups: readonly Named[], { names }: Policy): OpeningRow {
  const [{ key, family, index, service, source }] = alike;
  const reached = interfacesOf(alike);
  const opening = groupBy(
    alike.flatMap((each) => each.rules()),
    ({ groupId }) => groupId,
  );
  return {
    id: `${key} ${family} ${index}`,
    service,
    source,
    families: familiesOf(alike),
    sourceName: ('id' in source && names.get(source.id)) || null,
    interfaces: reached.slice(0, INTERFACES_NAMED),
    interfaceCount: reached.length,
    groups: groups.flatMap((group) => {
      const rule = opening.get(group.id)?.[0];
      return rule ? [{ ...group, ruleId: rule.id }] : [];
    }),
  };
}

function interfacesOf(found: readonly Found[]): Named[] {
  return [...new Set(found.map(({ combination }) => combination))].flatMap(
    ({ interfaces }) => interfaces,
  );
}

import { keyOfTarget, rulesOver, TARGET_COLUMNS, targetOf } from '@/lib/analysis/policy-targets';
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
import { listRemotes } from '@/lib/policy/operator/describe-fate';
import { type HolderKind, holderOf } from '@/lib/policy/operator/holder';
import type { PolicyTarget } from '@/lib/policy/operator/policy';
import type { Family } from '@/lib/policy/prefix';
import { remoteKey } from '@/lib/policy/rule';
import { unshuttableAmong } from '@/lib/resources/common/placement';

export interface OpeningRow extends Pick<Opening, 'service' | 'source'> {
  id: string;
  families: Family[];
  /** Null for a source that has no name, or none that the viewer may see. */
  sourceName: string | null;
  /** The first few. */
  interfaces: Named[];
  interfaceCount: number;
  /** What opens it, each with one of its rules that does. None: port security is off. */
  groups: (Named & { ruleId: string; holder?: HolderKind })[];
  /** Ends the words for all traffic, or for a chip: ` except TCP 22`. */
  but?: string;
  /** The addresses that operator rules keep out: `except address group hostile`. */
  limits?: string;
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
  target: PolicyTarget | null;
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
  const { interfaces, combinations } = await loadInterfaces(read, policy);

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
    unfilteredCount: combinations.flatMap((each) =>
      each.portSecurity || each.target?.quarantine ? [] : each.interfaces,
    ).length,
    interfaces,
    groups,
  };
}

async function loadInterfaces(
  read: Read,
  { operatorPolicies }: Policy,
): Promise<{ interfaces: Named[]; combinations: Combination[] }> {
  const rows = await read.db.interface.findMany({
    where: ownedBy(read.actor),
    select: {
      ...LABELS,
      admin_state_up: true,
      network: { select: { admin_state_up: true } },
      port_security_enabled: true,
      enforcement_mode: true,
      ...TARGET_COLUMNS,
    },
    orderBy: { name: 'asc' },
  });
  const unshuttable = await unshuttableAmong(read.db, ownedBy(read.actor));
  const running = groupBy(
    rows.filter(
      (row) => (row.admin_state_up && row.network.admin_state_up) || unshuttable.has(row.id),
    ),
    (row) =>
      `${isEnforcing(row) && JSON.stringify(row.memberships)} ${keyOfTarget(operatorPolicies, targetOf(row))} ${row.quarantined_at && row.id}`,
  );
  return {
    interfaces: rows.map((row) => named(read, row)),
    combinations: [...running.values()].map((alike) => ({
      portSecurity: isEnforcing(alike[0]),
      groupIds: alike[0].memberships.map((membership) => membership.security_group_id),
      target: targetOf(alike[0]),
      interfaces: alike.map((row) => named(read, row)),
    })),
  };
}

function openingsOf(combinations: readonly Combination[], policy: Policy): Found[] {
  const { rules, addresses, concealed } = policy;
  const rulesByGroup = groupBy(rules, (rule) => rule.groupId);
  const maps = combinations.map((combination) => {
    const { portSecurity, groupIds, target } = combination;
    const operatorRules = rulesOver(policy.operatorPolicies, target);
    const own = groupIds.flatMap((id) => rulesByGroup.get(id) ?? []);
    return {
      combination,
      rows: sourceRowsOf({ operatorRules, rules: own, portSecurity, addresses }, 'ingress', {
        concealed,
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
    (one) => `${one.key} ${one.family} ${one.combination.portSecurity} ${one.lacks}`,
  );
  const paired = groupBy(
    perFamily.values(),
    (same) => `${same[0].key} ${same[0].lacks} ${same.map(({ index }) => index)}`,
  );
  return [...paired.values()].map(([first, ...others]) => [...first, ...others.flat()]);
}

function toRow(alike: Alike, groups: readonly Named[], { names }: Policy): OpeningRow {
  const [{ key, family, index, service, source, lacks }] = alike;
  const reached = interfacesOf(alike);
  const opening = groupBy(
    alike.flatMap((each) => each.rules()),
    ({ groupId }) => groupId,
  );
  return {
    id: `${key} ${family} ${index} ${lacks}`,
    but: lacks || undefined,
    limits: limitsOf(alike, names),
    service,
    source,
    families: familiesOf(alike),
    sourceName: ('id' in source && names.get(source.id)) || null,
    interfaces: reached.slice(0, INTERFACES_NAMED),
    interfaceCount: reached.length,
    groups: [
      ...groups.flatMap((group) => {
        const rule = opening.get(group.id)?.[0];
        return rule ? [{ ...group, ruleId: rule.id }] : [];
      }),
      ...[...opening].flatMap(([id, [rule]]) => {
        const holder = holderOf(rule);
        if (holder === 'security_group') return [];
        const quarantined = alike.find(({ combination }) => combination.target?.quarantine)
          ?.combination.interfaces[0];
        return {
          id: holder === 'quarantine' ? (quarantined?.id ?? id) : id,
          name: names.get(id) ?? '',
          ruleId: rule.id,
          holder,
        };
      }),
    ],
  };
}

/** Names only what is kept from every port of the opening, on every interface. */
function limitsOf(alike: Alike, names: Policy['names']): string | undefined {
  const shares = [...new Set(alike.flatMap((each) => each.entries().map(({ share }) => share)))];
  const everywhere = (shares[0]?.except ?? []).filter(({ remote }) =>
    shares.every(({ except }) => except.some((by) => remoteKey(by.remote) === remoteKey(remote))),
  );
  const isNarrower = shares.some(
    ({ within, except }) => within || except.length > everywhere.length,
  );
  const texts = [
    everywhere.length > 0 && `except ${listRemotes(everywhere, names)}`,
    isNarrower && 'partly overridden',
  ];
  return texts.filter(Boolean).join(', ') || undefined;
}

function interfacesOf(found: readonly Found[]): Named[] {
  return [...new Set(found.map(({ combination }) => combination))].flatMap(
    ({ interfaces }) => interfaces,
  );
}

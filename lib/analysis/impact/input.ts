import type { Db } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';
import { type Change, netChanges } from '@/lib/model/change';
import type { Outranked } from '@/lib/model/foreign-ports';
import { loadNamedObjects, type NamedObject } from '@/lib/model/named-objects';
import type { FullImpact } from '@/lib/model/schemas/impact';
import type { WriteReach } from '@/lib/model/write-reach';
import type { Filter } from '@/lib/policy/filter';
import { appliesTo, disclosedBy } from '@/lib/policy/operator/policy';
import { type Cohort, groupsOf, isMoved, type TouchedGroup } from './cohorts';
import { boundBy, loadUnfilterable, type Unfilterable } from './load-bound';
import { loadCohorts, type Reached } from './load-cohorts';
import { losesAddress } from './moved-addresses';
import { loadPolicies, NO_POLICIES, type Policies, operatorRulesOf } from './policies';
import { loadStates, type PolicyState, type States } from './states';

/** All that a write's impact is computed from. It spans projects: keep it on the server. */
export interface ImpactInput extends Reached {
  cohorts: Cohort[];
  states: States;
  policies: Policies;
  /** The interfaces that a written deny or quarantine is meant for, and that nothing can filter. */
  unfilterable: Unfilterable[];
  /** It is worked out for operators alone, so nothing is concealed. */
  isExact?: true;
  emptied: FullImpact['emptied'];
  /** A new interface's address may be a different one when the previewed write is saved. */
  addsInterface: boolean;
  /** The interfaces that stay, and may no longer use one of their addresses. */
  losingAddresses: string[];
  objects: Map<string, NamedObject>;
  /** Of the adoptions among the changes. */
  hazards: string[];
}

/** Call after the write, inside its transaction. */
export async function loadImpactInput(
  db: Db,
  changes: readonly Change[],
  { groupIds, policyIds, rulesOf }: WriteReach,
  { hasPolicies, outranked = new Map() }: { hasPolicies: boolean; outranked?: Outranked },
): Promise<ImpactInput> {
  const policies =
    hasPolicies || policyIds.length > 0 ? await loadPolicies(db, changes, policyIds) : NO_POLICIES;
  const scopes = policies.reached.flatMap((policy) => policy.groupIds ?? []);
  const bare =
    policies.reached.length > 0 ? await loadUnfilterable(db, boundBy(policies.reached)) : [];
  const reached = {
    touchedGroups: await loadTouchedGroups(db, [...groupIds, ...scopes]),
    policies,
    unfilterableIds: bare.map(({ id }) => id),
    outranked,
  };
  const cohorts = await loadCohorts(db, changes, reached);
  const ids = [...groupsOf(cohorts), ...cohorts.map((each) => each.projectId)];
  const isOnlyAbove = policyIds.length > 0 && groupIds.length === 0 && !cohorts.some(isMoved);
  const states =
    cohorts.length > 0
      ? await loadStates(db, changes, cohorts, policies, { rulesOf, isOnlyAbove })
      : NO_STATES;
  const namedByRules = [
    ...states.before.addresses.keys(),
    ...[states.before, states.after].flatMap(portGroupsIn),
    ...(cohorts.length + policies.reached.length > 0
      ? disclosedBy([...policies.before, ...policies.after])
      : []),
  ];
  return {
    ...reached,
    cohorts,
    states,
    unfilterable: await findUnenforced(db, changes, policies, bare),
    emptied: await findEmptied(db, changes),
    // An adopted port brings its own addresses.
    addsInterface:
      netChanges(changes, 'interface').some(({ before }) => !before) &&
      !changes.some(({ kind }) => kind === 'adoption'),
    losingAddresses: netChanges(changes, 'interface').flatMap((change) =>
      losesAddress(change) ? change.id : [],
    ),
    objects: await loadNames(db, changes, [...ids, ...namedByRules]),
    hazards: [...new Set(changes.flatMap(({ handover }) => handover?.hazards ?? []))],
  };
}

export function filtersOf(
  { states, policies }: ImpactInput,
  cohort: Cohort,
): Record<'before' | 'after', Filter> {
  const filterAt = (moment: 'before' | 'after'): Filter => {
    const [setup, { rulesByGroup, addresses }] = [cohort[moment], states[moment]];
    return {
      operatorRules: operatorRulesOf(policies[moment], cohort.projectId, setup),
      portSecurity: setup?.portSecurity ?? true,
      rules: (setup?.groupIds ?? []).flatMap((id) => rulesByGroup.get(id) ?? []),
      addresses,
    };
  };
  return { before: filterAt('before'), after: filterAt('after') };
}

function portGroupsIn({ rulesByGroup }: PolicyState): string[] {
  const ids = new Set<string>();
  for (const rules of rulesByGroup.values()) {
    for (const { selector } of rules) {
      if (selector.kind === 'ports' && selector.portGroupId) ids.add(selector.portGroupId);
    }
  }
  return [...ids];
}

const NO_STATE: PolicyState = { rulesByGroup: new Map(), addresses: new Map() };
const NO_STATES: States = {
  before: NO_STATE,
  after: NO_STATE,
  atStake: { changed: new Set(), bearing: new Set() },
  nearUnmoved: new Set(),
  memberProjects: new Map(),
  statelessGroups: new Set(),
};

async function findUnenforced(
  db: Db,
  changes: readonly Change[],
  { after }: Policies,
  bare: readonly Unfilterable[],
): Promise<Unfilterable[]> {
  const written = new Set(netChanges(changes, 'operator_policy').map(({ id }) => id));
  const denying = after.filter(
    ({ id, rules }) => written.has(id) && rules.some(({ action }) => action === 'deny'),
  );
  const quarantined = netChanges(changes, 'interface').flatMap(({ id, before, after }) =>
    after?.quarantine && !before?.quarantine ? id : [],
  );
  return [
    ...bare.filter((port) => denying.some((policy) => appliesTo(policy, port))),
    ...(quarantined.length > 0 ? await loadUnfilterable(db, { id: { in: quarantined } }) : []),
  ];
}

async function findEmptied(db: Db, changes: readonly Change[]): Promise<ImpactInput['emptied']> {
  const ids = netChanges(changes, 'port_group')
    .filter(({ before, after }) => before?.ports.length && after?.ports.length === 0)
    .map(({ id }) => id);
  if (ids.length === 0) return [];
  const select = { id: true, name: true, project_id: true } as const;
  return db.portGroup.findMany({ where: { id: { in: ids }, rules: { some: {} } }, select });
}

export async function loadNames(
  db: Db,
  changes: readonly Change[],
  ids: string[],
): Promise<ImpactInput['objects']> {
  if (ids.length === 0) return new Map();
  const objects = await loadNamedObjects(db, ids);
  for (const kind of ['security_group', 'address_group', 'port_group'] as const) {
    for (const { id, before, after } of netChanges(changes, kind)) {
      if (before && !after) objects.set(id, { name: before.name, audience: [before.project_id] });
    }
  }
  return objects;
}

async function loadTouchedGroups(db: Db, groupIds: string[]): Promise<TouchedGroup[]> {
  if (groupIds.length === 0) return [];
  return kysely(db)
    .selectFrom('securitygroups')
    .select(['id', 'project_id'])
    .where('id', '=', anyOf(groupIds))
    .orderBy('name')
    .execute();
}

import type { Db } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';
import { type Change, netChanges } from '@/lib/model/change';
import type { Outranked } from '@/lib/model/foreign-ports';
import { loadNamedObjects, type NamedObject, namesKnownTo } from '@/lib/model/named-objects';
import type { FullImpact } from '@/lib/model/schemas/impact';
import type { WriteReach } from '@/lib/model/write-reach';
import type { Names } from '@/lib/policy/describe-rule';
import type { Filter } from '@/lib/policy/filter';
import { type Cohort, groupsOf, type Setup, type TouchedGroup } from './cohorts';
import { loadCohorts } from './load-cohorts';
import { losesAddress } from './moved-addresses';
import { loadStates, type PolicyState, type States } from './states';

/** All that a write's impact is computed from. It spans projects: keep it on the server. */
export interface ImpactInput {
  cohorts: Cohort[];
  states: States;
  touchedGroups: TouchedGroup[];
  emptied: FullImpact['emptied'];
  /** A new interface's address may be a different one when the previewed write is saved. */
  addsInterface: boolean;
  /** The interfaces that stay, and may no longer use one of their addresses. */
  losingAddresses: string[];
  objects: Map<string, NamedObject>;
  outranked: Outranked;
  /** Of the adoptions among the changes. */
  hazards: string[];
}

/** Call after the write, inside its transaction. */
export async function loadImpactInput(
  db: Db,
  changes: readonly Change[],
  { groupIds, rulesOf }: WriteReach,
  outranked: Outranked = new Map(),
): Promise<ImpactInput> {
  const touchedGroups = await loadTouchedGroups(db, groupIds);
  const cohorts = await loadCohorts(db, changes, touchedGroups, outranked);
  const ids = [...groupsOf(cohorts), ...cohorts.map((each) => each.projectId)];
  const states = cohorts.length > 0 ? await loadStates(db, changes, cohorts, rulesOf) : NO_STATES;
  const namedByRules = [
    ...states.before.addresses.keys(),
    ...[states.before, states.after].flatMap(portGroupsIn),
  ];
  return {
    cohorts,
    states,
    touchedGroups,
    emptied: await findEmptied(db, changes),
    // An adopted port brings its own addresses.
    addsInterface:
      netChanges(changes, 'interface').some(({ before }) => !before) &&
      !changes.some(({ kind }) => kind === 'adoption'),
    losingAddresses: netChanges(changes, 'interface').flatMap((change) =>
      losesAddress(change) ? change.id : [],
    ),
    objects: await loadNames(db, changes, [...ids, ...namedByRules]),
    outranked,
    hazards: [...new Set(changes.flatMap(({ handover }) => handover?.hazards ?? []))],
  };
}

export function filterOf(state: PolicyState, setup: Setup | undefined): Filter {
  return {
    portSecurity: setup?.portSecurity ?? true,
    rules: (setup?.groupIds ?? []).flatMap((id) => state.rulesByGroup.get(id) ?? []),
    addresses: state.addresses,
  };
}

/** The names of the input's groups and projects that one project may know. */
export function namesFor({ objects }: ImpactInput, projectId: string): Names {
  return namesKnownTo(objects, projectId);
}

/** The remotes that hold addresses which the project may not learn. */
export function concealedFrom(input: ImpactInput, projectId: string, names: Names): Set<string> {
  const { before, memberProjects } = input.states;
  const hasStrangers = (id: string): boolean =>
    [...(memberProjects.get(id) ?? [])].some((other) => other !== projectId);
  return new Set([...before.addresses.keys()].filter((id) => !names.has(id) || hasStrangers(id)));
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
};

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
  for (const kind of ['security_group', 'address_group'] as const) {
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

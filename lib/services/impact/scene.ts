import type { Db } from '@/lib/db/database';
import type { Names } from '@/lib/policy/describe-rule';
import type { Filter } from '@/lib/policy/filter';
import { nameOf } from '@/lib/policy/name-of';

import { EVERYONE } from '../access';
import type { Change } from '../context';
import { together } from '../together';
import type { Outranked } from './adopted-ports';
import { netChanges } from './changed';
import { type Cohort, groupsOf, loadCohorts, type Setup } from './cohorts';
import type { FullImpact } from './schema';
import { loadStates, type PolicyState, type States } from './states';
import { findTouchedGroups, type TouchedGroup } from './touched';

/** All that a write's impact is computed from. It spans projects: keep it on the server. */
export interface Scene {
  cohorts: Cohort[];
  states: States;
  touchedGroups: TouchedGroup[];
  emptied: FullImpact['emptied'];
  /** A new interface's address may be a different one when the previewed write is saved. */
  addsInterface: boolean;
  objects: Map<string, NamedObject>;
  outranked: Outranked;
  /** Of the adoptions among the changes. */
  hazards: string[];
}

interface NamedObject {
  name: string;
  /** The projects that may know its name. */
  audience: string[];
}

/** Call after the write, inside its transaction. */
export async function loadScene(
  db: Db,
  changes: readonly Change[],
  outranked: Outranked = new Map(),
): Promise<Scene> {
  const touching = findTouchedGroups(db, changes);
  const [touchedGroups, cohorts] = await together([
    touching.groups,
    loadCohorts(db, changes, touching, outranked),
  ]);
  const ids = [...groupsOf(cohorts), ...cohorts.map((each) => each.projectId)];
  const [states, names] = await together([
    cohorts.length > 0 ? loadStates(db, changes, cohorts) : NO_STATES,
    loadNames(db, changes, ids),
  ]);
  const namedByRules = [
    ...states.before.addresses.keys(),
    ...[states.before, states.after].flatMap(portGroupsIn),
  ].filter((id) => !names.has(id));
  return {
    cohorts,
    states,
    touchedGroups,
    emptied: await findEmptied(db, changes),
    // An adopted port brings its own addresses.
    addsInterface:
      netChanges(changes, 'interface').some(({ before }) => !before) &&
      !changes.some(({ kind }) => kind === 'adoption'),
    objects: new Map([...names, ...(await loadNames(db, changes, namedByRules))]),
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

/** The names of the scene's groups and projects that one project may know. */
export function namesFor({ objects }: Scene, projectId: string): Names {
  const known = [...objects].filter(
    ([, { audience }]) => audience.includes(projectId) || audience.includes(EVERYONE),
  );
  return new Map(known.map(([id, { name }]) => [id, nameOf({ id, name })]));
}

/** The remotes that hold addresses which the project may not learn. */
export function concealedFrom(scene: Scene, projectId: string, names: Names): Set<string> {
  const { before, memberProjects } = scene.states;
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
  memberProjects: new Map(),
};

async function findEmptied(db: Db, changes: readonly Change[]): Promise<Scene['emptied']> {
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
): Promise<Scene['objects']> {
  if (ids.length === 0) return new Map();
  const rows = await db.sql<{ id: string } & NamedObject>`
    SELECT o.id, o.name,
      o.project_id || ARRAY(SELECT target_project FROM rbac_policies WHERE object_id = o.id) AS audience
    FROM (
      SELECT id, name, project_id FROM securitygroups
      UNION ALL SELECT id, name, project_id FROM address_groups
      UNION ALL SELECT id, name, project_id FROM security_groups_port_groups
      UNION ALL SELECT id, name, id FROM projects
    ) o
    WHERE o.id = ANY(${[...new Set(ids)]}::text[])`;
  const deleted = (['security_group', 'address_group'] as const)
    .flatMap((kind) => netChanges(changes, kind))
    .flatMap(({ before, after }) =>
      before && !after ? { ...before, audience: [before.project_id] } : [],
    );
  return new Map([...deleted, ...rows].map(({ id, name, audience }) => [id, { name, audience }]));
}

import { jsonArrayFrom } from 'kysely/helpers/postgres';

import type { Db } from '@/lib/db/database';
import { allOf, anyOf, COUNT, kysely, textArray } from '@/lib/db/query';
import { type Change, netChanges } from '@/lib/model/change';
import type { Outranked } from '@/lib/model/foreign-ports';
import { isEnforcing } from '@/lib/model/schemas/interfaces';
import type { ShownQuarantine } from '@/lib/model/schemas/quarantine';
import { groupBy } from '@/lib/policy/group-by';
import { isShutBy, type OperatorPolicy } from '@/lib/policy/operator/policy';
import { storedPrefix } from '@/lib/policy/prefix';
import { unshuttableAmong } from '@/lib/resources/common/placement';

import { withOwnersRules } from './adopted-ports';
import {
  type Cohort,
  INTERFACES_NAMED,
  type MovedPort,
  type Setup,
  type TouchedGroup,
} from './cohorts';
import { loadInterfaceNotes, quarantineNotes } from './interface-notes';
import { loadUncountedUnder } from './load-bound';

const ONCE_ENFORCED =
  'Its members are in monitor mode, and get this once they enforce their groups';
const LEFT_TO_OWNER: Setup = { groupIds: [], portSecurity: false, isBeyondPolicies: true };

interface Plugged {
  id: string;
  name: string;
  project_id: string;
  network_id: string;
  admin_state_up: boolean;
  port_security_enabled: boolean;
  enforcement_mode: string;
  security_groups: string[];
  quarantine?: Pick<ShownQuarantine, 'allow'>;
}

/** What a write reaches besides the interfaces that it changes. */
export interface Reached {
  touchedGroups: readonly TouchedGroup[];
  policies: { reached: readonly OperatorPolicy[] };
  /** The interfaces under those policies that feel no change to them. */
  unfilterableIds: readonly string[];
  outranked: Outranked;
}

interface CombinationRow {
  id: string;
  project_id: string;
  group_ids: string[];
  interface_count: number;
  interfaces: Cohort['interfaces'];
}

/**
 * The interfaces that changed themselves, then by their combination the other members of the touched groups,
 * and all under the reached policies. When only groups changed, one without members gets a cohort of none.
 */
export async function loadCohorts(
  db: Db,
  changes: readonly Change[],
  { touchedGroups: touched, policies: { reached }, unfilterableIds, outranked }: Reached,
): Promise<Cohort[]> {
  const groupIds = touched.map(({ id }) => id);
  const notes = await loadInterfaceNotes(db, changes);
  const ports = await loadMoved(db, changes);
  const adopted = await withOwnersRules(db, ports, { changes, groupIds, reached, outranked });
  const quarantined = quarantineNotes(changes);
  const moved = adopted.map((port) => {
    const told = port.before && port.after && notes.get(port.id);
    const note = quarantined.get(port.id);
    return { ...port, notes: note ? [note, ...(told ?? [])] : told };
  });
  const movedIds = moved.map(({ id }) => id);
  const combinations = await loadCombinations(db, groupIds, reached, movedIds);
  const uncounted = await loadUncountedUnder(db, reached, [...movedIds, ...unfilterableIds]);
  const populated = new Set(combinations.flatMap((row) => row.group_ids));
  const empty = touched
    .filter(({ id }) => ports.length === 0 && !populated.has(id))
    .map(({ id, project_id }) => ({
      id: '',
      project_id,
      group_ids: [id],
      interface_count: 0,
      interfaces: [],
    }));

  const monitored = await thoseMonitored(
    db,
    empty.flatMap((row) => row.group_ids),
  );
  const movedCohorts = groupBy(moved, ({ projectId, before, after, notes, ownersRules }) =>
    JSON.stringify([projectId, before, after, notes, ownersRules?.key]),
  );
  return [
    ...[...movedCohorts.values()].map((same) => ({
      projectId: same[0].projectId,
      before: same[0].before,
      after: same[0].after,
      notes: same[0].notes,
      ownersRules: same[0].ownersRules,
      count: same.length,
      interfaces: same.slice(0, INTERFACES_NAMED).map(({ id, name }) => ({ id, name })),
      members: { ids: same.map(({ id }) => id) },
    })),
    ...[...combinations.filter((row) => row.interface_count > 0), ...empty].map((row) => {
      const setup = { groupIds: row.group_ids, portSecurity: true };
      const { project_id: projectId, interface_count: count } = row;
      return {
        projectId,
        before: setup,
        after: setup,
        count,
        interfaces: row.interfaces,
        members: count > 0 ? { combination: row.id } : undefined,
        notes: count === 0 && monitored.has(row.group_ids.join()) ? [ONCE_ENFORCED] : undefined,
      };
    }),
    ...uncounted,
  ];
}

/** The interfaces that changed, and those whose network was shut or opened. */
export async function loadMoved(db: Db, changes: readonly Change[]): Promise<MovedPort[]> {
  const ports: { id: string; before?: Plugged; after?: Plugged }[] = netChanges(
    changes,
    'interface',
  );
  const switched = netChanges(changes, 'network').filter(
    ({ before, after }) => before && before.admin_state_up !== after?.admin_state_up,
  );
  if (switched.length > 0) {
    const rows = await db.interface.findMany({
      where: {
        network_id: { in: switched.map(({ id }) => id) },
        id: { notIn: ports.map(({ id }) => id) },
      },
      include: { memberships: true },
      orderBy: { name: 'asc' },
    });
    for (const row of rows) {
      const port = {
        ...row,
        security_groups: row.memberships.map((each) => each.security_group_id),
        quarantine: row.quarantined_at ? { allow: row.quarantine_allow } : undefined,
      };
      ports.push({ id: row.id, before: port, after: port });
    }
  }
  if (ports.length === 0) return [];

  const networkIds = [
    ...new Set(ports.flatMap(({ before, after }) => (after ?? before)?.network_id ?? [])),
  ];
  const down = await db.network.findMany({
    where: { id: { in: networkIds }, admin_state_up: false },
    select: { id: true },
  });
  const downAfter = new Set(down.map(({ id }) => id));
  const downBefore = new Set(downAfter);
  for (const { id, before } of switched) {
    if (before?.admin_state_up) downBefore.delete(id);
    else downBefore.add(id);
  }
  const bare = ports.filter(({ after }) => after?.port_security_enabled === false);
  const unshuttable =
    bare.length > 0
      ? await unshuttableAmong(db, { id: { in: bare.map(({ id }) => id) } })
      : undefined;
  // An adopted port exists before its interface and after it, and nothing of ours filters it then.
  const adopted = new Set(changes.flatMap(({ kind, id }) => (kind === 'adoption' ? id : [])));
  return ports.flatMap(({ id, before, after }) => {
    const port = after ?? before;
    if (!port) return [];
    const absent = adopted.has(id) ? LEFT_TO_OWNER : undefined;
    const setups = {
      before: before ? setupOf(before, downBefore, unshuttable) : absent,
      after: after ? setupOf(after, downAfter, unshuttable) : absent,
    };
    return { id, name: port.name, projectId: port.project_id, ...setups };
  });
}

/** The groups that have a member of their own project in monitor mode. */
async function thoseMonitored(db: Db, groupIds: string[]): Promise<Set<string>> {
  if (groupIds.length === 0) return new Set();
  const rows = await kysely(db)
    .selectFrom('memberships')
    .innerJoin('interfaces', 'interfaces.id', 'interface_id')
    .innerJoin('securitygroups', 'securitygroups.id', 'security_group_id')
    .select('security_group_id')
    .distinct()
    .where('security_group_id', '=', anyOf(groupIds))
    .where('enforcement_mode', '=', 'monitor')
    .whereRef('interfaces.project_id', '=', 'securitygroups.project_id')
    .execute();
  return new Set(rows.map((row) => row.security_group_id));
}

function setupOf(
  port: Plugged,
  networksDown: ReadonlySet<string>,
  unshuttable?: ReadonlySet<string>,
): Setup | undefined {
  const setup: Setup = {
    groupIds: port.security_groups.toSorted(),
    portSecurity: isEnforcing(port),
    ...(port.enforcement_mode === 'monitor' && { isMonitored: true }),
  };
  if (unshuttable?.has(port.id)) return { ...setup, isBeyondPolicies: true };
  const allow = port.quarantine?.allow;
  const isDown = !port.admin_state_up || networksDown.has(port.network_id);
  if (isDown || isShutBy(allow && { allow: allow.map(storedPrefix) })) return undefined;
  return allow ? { ...setup, quarantine: allow } : setup;
}

async function loadCombinations(
  db: Db,
  groupIds: string[],
  policies: readonly OperatorPolicy[],
  exceptIds: string[],
): Promise<CombinationRow[]> {
  if (groupIds.length + policies.length === 0) return [];
  const query = kysely(db);
  const moved = query
    .selectFrom('interfaces')
    .select(['combination', COUNT.as('count')])
    .where('id', '=', anyOf(exceptIds))
    .groupBy('combination');
  const rows = await query
    .selectFrom('combinations')
    .leftJoin(moved.as('moved'), 'moved.combination', 'combinations.id')
    .select([
      'combinations.id',
      'project_id',
      'group_ids',
      'interface_count',
      'moved.count as moved_count',
    ])
    .select((eb) =>
      jsonArrayFrom(
        eb
          .selectFrom('interfaces')
          .select(['interfaces.id', 'name'])
          .whereRef('interfaces.combination', '=', 'combinations.id')
          .where('interfaces.id', '<>', allOf(exceptIds))
          .orderBy('name')
          .orderBy('interfaces.id')
          .limit(INTERFACES_NAMED),
      ).as('interfaces'),
    )
    .where((eb) =>
      eb.or([
        eb('group_ids', '&&', textArray(groupIds)),
        ...policies.map(({ projectId, groupIds: scope }) =>
          eb.and([
            ...(projectId ? [eb('project_id', '=', projectId)] : []),
            ...(scope ? [eb('group_ids', '&&', textArray(scope))] : []),
          ]),
        ),
      ]),
    )
    .orderBy('combinations.id')
    .execute();
  return rows.map((row) => ({
    ...row,
    interface_count: row.interface_count - (row.moved_count ?? 0),
  }));
}

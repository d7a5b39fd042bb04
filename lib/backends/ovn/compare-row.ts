import { noteUuid } from '@/lib/compile/ovn/adopted';
import { OPERATOR_SET_KEY } from '@/lib/compile/ovn/operator/set-rows';
import {
  COLLECTED_COLUMNS,
  type CollectedColumn,
  type DesiredRow,
  OWNER_KEY,
  type Table,
} from '@/lib/compile/ovn/rows';
import { monitorSetUuid, slotOf } from '@/lib/compile/ovn/watch';
import { type DatabaseSpec, type Operation, Operations } from '@/lib/ovsdb';

import type { DesiredState } from './desired';
import type { ForeignRows } from './foreign-rows';
import {
  isMarked,
  type LiveRow,
  type LiveRows,
  NORTHBOUND_TABLES,
  WRITTEN_TABLES,
} from './northbound';
import { pinOperations } from './pin-operations';
import type { SetMismatches } from './set-mismatches';

export interface Comparison {
  desired: DesiredState;
  live: LiveRows;
  foreign: ForeignRows;
  mismatches: SetMismatches;
}

export interface Difference {
  table: Table;
  sets: SetChanges;
  /** What makes the live row the desired one. */
  operations: Operation[];
  /** The rows whose objects are not applied until then. */
  concerns: string[];
}

type Values = Parameters<Operations<DatabaseSpec>['update']>[2];
type SetChanges = Partial<Record<CollectedColumn, { insert: string[]; delete: string[] }>>;

// Rows of all tables are compared by one code, so their columns are checked at run time.
const ops = new Operations<DatabaseSpec>(NORTHBOUND_TABLES);

/**
 * ACLs and switch ports vanish when the last reference to them goes. Deleting one outright fails
 * if a foreign row refers to it, and would hold up every other change; so it is shut instead.
 */
const SHUT: Partial<Record<Table, Values>> = {
  ACL: { match: '0' },
  Logical_Switch_Port: { enabled: false },
};

/**
 * The columns that we leave at their defaults, and put back if someone sets them. A tier or an option
 * moves an ACL to another stage of the pipeline; a parent or a tag moves a port to another wire.
 */
const DEFAULTS: Partial<Record<Table, Values>> = {
  ACL: {
    ...{ name: null, log: false, severity: null, meter: null, label: 0, tier: 0, options: {} },
    ...{ sample_new: null, sample_est: null, network_function_group: null },
  },
  Logical_Switch_Port: { parent_name: null, tag: null },
};

export function compareRow(sides: Comparison, uuid: string): Difference | undefined {
  const wanted = sides.desired.rows.get(uuid);
  if (sides.foreign.blocks(wanted)) return undefined;
  const table = wanted?.table ?? WRITTEN_TABLES.find((name) => sides.live.table(name).has(uuid));
  if (!table) return undefined;
  const live: LiveRow | undefined = sides.live.table(table).get(uuid);
  if (!wanted && !(live && isMarked(live, sides.desired.installationId))) return undefined;

  const sets = compareSets(sides, table, uuid, live);
  const own = wanted ? writeColumns(sides, wanted, live) : removeRow(sides, table, uuid, live);
  const isDeleted = own[0]?.wire.op === 'delete';
  const operations = [...own, ...pinOperations(sides.live, wanted, live)];
  if (!isDeleted && Object.keys(sets).length > 0) {
    operations.push(ops.mutate(table, uuid, sets as never));
  }
  if (operations.length === 0) return undefined;

  const ports = [...(sets.ports?.insert ?? []), ...(sets.ports?.delete ?? [])];
  const isOnlyPorts = own.length === 0 && Object.keys(sets).length === 1 && ports.length > 0;
  return { table, sets, operations, concerns: concernsOf(sides.desired, uuid, ports, isOnlyPorts) };
}

/** One interface joining a switch or the default deny is no concern of all the others there. */
export function concernsOf(
  desired: DesiredState,
  uuid: string,
  toggledPorts: readonly string[],
  isOnlyPorts: boolean,
): string[] {
  const isCommon = (): boolean =>
    uuid === desired.installationId ||
    uuid === monitorSetUuid(desired.installationId) ||
    slotOf(desired.installationId, uuid) !== undefined ||
    desired.linkServices.rows.some((row) => row.uuid === uuid) ||
    OPERATOR_SET_KEY in (desired.rows.get(uuid)?.labels ?? {}) ||
    desired.rows.get(uuid)?.table === 'Logical_Switch';
  const rows = isOnlyPorts && isCommon() ? toggledPorts : [uuid, ...toggledPorts];
  // An adopted port is not our row, so its note stands for it.
  const isAdopted = (row: string): boolean =>
    !desired.rows.has(row) && desired.rows.has(noteUuid(row));
  return rows.map((row) => (isAdopted(row) ? noteUuid(row) : row));
}

function writeColumns({ desired }: Comparison, wanted: DesiredRow, live?: LiveRow): Operation[] {
  const { table, uuid } = wanted;
  // A spread that leads an object would cost V8 a new hidden class for each of a full sync's rows.
  const labels: Record<string, string> = { [OWNER_KEY]: desired.installationId, ...wanted.labels };
  if (!live)
    return [ops.insert(table, uuid, { external_ids: labels, ...(wanted.columns as Values) })];

  const columns = Object.assign({}, DEFAULTS[table], wanted.columns);
  const operations = updateIfDifferent(table, uuid, columns as Values, live);
  // Others may add labels of their own to our rows.
  if (Object.keys(labels).some((key) => live.external_ids.get(key) !== labels[key])) {
    operations.push(ops.mutate(table, uuid, { external_ids: { set: labels } } as never));
  }
  return operations;
}

function removeRow(
  { foreign }: Comparison,
  table: Table,
  uuid: string,
  live?: LiveRow,
): Operation[] {
  if (!live) return [];
  const shut = SHUT[table];
  if (shut) return updateIfDifferent(table, uuid, shut, live);

  // Foreign rows that only this one refers to would be deleted with it.
  const holdsForeign =
    [...setIn(live, 'acls')].some((acl) => foreign.isForeign('ACL', acl)) ||
    setIn(live, 'qos_rules').size > 0 ||
    (table === 'Logical_Switch' &&
      [...setIn(live, 'ports')].some((port) => foreign.isForeign('Logical_Switch_Port', port)));
  return holdsForeign ? [] : [ops.delete(table, uuid)];
}

function compareSets(
  { desired, foreign, mismatches }: Comparison,
  table: Table,
  uuid: string,
  live?: LiveRow,
): SetChanges {
  const changes: SetChanges = {};
  for (const column of COLLECTED_COLUMNS[table]) {
    const wanted = desired.elementsOf(uuid, column);
    const differing = mismatches.find(uuid, column, wanted, live && setIn(live, column));
    // Dropping a strong reference deletes the row. A Port_Group's ports are weak references.
    const mustStay = (value: string): boolean =>
      column === 'acls'
        ? foreign.isForeign('ACL', value)
        : table === 'Logical_Switch' && foreign.isForeign('Logical_Switch_Port', value);
    const missing = differing.filter(
      (value) => wanted.has(value) && !foreign.blocks(desired.rows.get(value)),
    );
    const extra = differing.filter((value) => !wanted.has(value) && !mustStay(value));
    if (missing.length + extra.length > 0) changes[column] = { insert: missing, delete: extra };
  }
  return changes;
}

function updateIfDifferent(
  table: Table,
  uuid: string,
  columns: Values,
  live: LiveRow,
): Operation[] {
  const differing = Object.keys(columns).filter((name) => !isSame(columns[name], live[name]));
  if (differing.length === 0) return [];
  const values = Object.fromEntries(differing.map((name) => [name, columns[name]]));
  return [ops.update(table, uuid, values)];
}

function isSame(wanted: unknown, live: unknown): boolean {
  if (live instanceof Set && Array.isArray(wanted)) {
    return wanted.length === live.size && wanted.every((element) => live.has(element));
  }
  if (live instanceof Map) {
    const pairs = Object.entries(wanted as object);
    return pairs.length === live.size && pairs.every(([key, value]) => live.get(key) === value);
  }
  return wanted === live;
}

function setIn(row: LiveRow | undefined, column: string): ReadonlySet<string> {
  return (row?.[column] as ReadonlySet<string> | undefined) ?? new Set();
}

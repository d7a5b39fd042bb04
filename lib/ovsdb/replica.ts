import { setImmediate as nextTurn } from 'node:timers/promises';
import { decode, decodePairs, decodeSet } from './datum';
import { Pieces } from './pieces';
import { LAYOUTS } from './spec';
import type { ColumnKind, DatabaseSpec, Row, SetKind, TableName, TableSpec, Value } from './spec';

type SetColumn<T extends TableSpec> = { [C in keyof T]: T[C] extends SetKind ? C : never }[keyof T];

export interface RowChange<Name extends string, T extends TableSpec> {
  readonly table: Name;
  readonly uuid: string;
  readonly kind: 'insert' | 'modify' | 'delete';
  /** The replica's own row, which later updates change in place. For a delete, its last state. */
  readonly row: Row<T>;
  /** For a modify, the old values of the changed columns other than sets. Otherwise empty. */
  readonly previous: Partial<Omit<Row<T>, SetColumn<T>>>;
  /** For an insert or a delete, every column. */
  readonly changedColumns: readonly (keyof T & string)[];
  /**
   * The elements that entered or left each changed set; after a modify, `row` tells which. For an
   * insert or a delete, all of its elements.
   */
  readonly toggled: { readonly [C in SetColumn<T>]?: readonly string[] };
}

/** A change to any table of `D`. Checking `table` narrows the rest. */
export type Change<D extends DatabaseSpec> = {
  [Name in TableName<D>]: RowChange<Name, D[Name]>;
}[TableName<D>];

type WireRow = Record<string, unknown>;
type RowUpdate = { initial?: WireRow; insert?: WireRow; modify?: WireRow; delete?: null };
/** `<table-updates2>` of ovsdb-server(7): by table, then by row UUID. */
export type TableUpdates = Record<string, Record<string, RowUpdate> | Pieces>;

/** A row's update, after all the work on it that leaves the replica as it is. */
type Decoded = { table: string; uuid: string } & (Difference | { kind?: never; update: RowUpdate });

type StoredRow = Record<string, Value>;

interface Table {
  readonly columns: TableSpec;
  readonly rows: Map<string, StoredRow>;
}

interface Difference {
  kind: 'insert' | 'modify' | 'delete';
  row: StoredRow;
  previous: Partial<StoredRow>;
  changedColumns: string[];
  toggled: Record<string, string[]>;
}

/** Maps are replaced and never changed, so the many empty ones can be one. */
const NO_PAIRS = new Map<string, string>();

function decodeRow(columns: TableSpec, wire: WireRow): StoredRow {
  const row: StoredRow = {};
  for (const column in columns) {
    const [kind, value] = [columns[column] as ColumnKind, wire[column]];
    row[column] = kind === 'map' && value === undefined ? NO_PAIRS : decode(kind, value);
  }
  return row;
}

function wholeRow(kind: 'insert' | 'delete', row: StoredRow): Difference {
  const toggled: Difference['toggled'] = {};
  const changedColumns = Object.keys(row);
  for (const column of changedColumns) {
    const value = row[column];
    if (value instanceof Set) toggled[column] = [...value];
  }
  return { kind, row, previous: {}, changedColumns, toggled };
}

/** In place, so that the cost follows the diff and not the size of the set. */
function toggle(set: Set<string>, elements: string[]): void {
  for (const element of elements) {
    if (!set.delete(element)) set.add(element);
  }
}

/** A pair that the map already holds removes its key; any other pair sets it. */
function patched(map: Map<string, string>, pairs: [string, string][]): Map<string, string> {
  const result = new Map(map);
  for (const [key, value] of pairs) {
    if (map.get(key) === value) result.delete(key);
    else result.set(key, value);
  }
  return result;
}

function modify(columns: TableSpec, row: StoredRow, diff: WireRow): Difference {
  const previous: Difference['previous'] = {};
  const toggled: Difference['toggled'] = {};
  for (const [column, wire] of Object.entries(diff)) {
    const kind = columns[column];
    if (!kind) throw new Error(`column ${column} is not monitored`);
    const old = row[column];
    if (LAYOUTS[kind].shape === 'set') {
      toggled[column] = decodeSet(wire);
      toggle(old as Set<string>, toggled[column]);
    } else {
      previous[column] = old;
      row[column] = old instanceof Map ? patched(old, decodePairs(wire)) : decode(kind, wire);
    }
  }
  return { kind: 'modify', row, previous, changedColumns: Object.keys(diff), toggled };
}

function applyToRow({ columns, rows }: Table, uuid: string, update: RowUpdate): Difference {
  const row = rows.get(uuid);
  if (!row) throw new Error(`row ${uuid} is not in the replica`);
  if (update.modify) return modify(columns, row, update.modify);
  rows.delete(uuid);
  return wholeRow('delete', row);
}

/** A local copy of the declared tables, kept current by a monitor's updates. */
export class Replica<D extends DatabaseSpec> {
  private readonly tables = new Map<string, Table>();

  constructor(readonly spec: D) {
    for (const [name, columns] of Object.entries(spec)) {
      this.tables.set(name, { columns, rows: new Map() });
    }
  }

  table<Name extends TableName<D>>(name: Name): ReadonlyMap<string, Row<D[Name]>> {
    return this.find(name).rows as Map<string, Row<D[Name]>>;
  }

  /** Replaces all rows with a monitor's initial ones. */
  load(updates: TableUpdates): void {
    this.replaceWith([...this.decode(updates)].flat());
  }

  /** Throws if the updates do not fit the rows held; the replica must then be loaded anew. */
  apply(updates: TableUpdates): Change<D>[] {
    return this.commit([...this.decode(updates)].flat());
  }

  /** Decodes large updates between other work. The replica changes only by what this gives. */
  async prepare(updates: TableUpdates): Promise<{ load(): void; apply(): Change<D>[] }> {
    const decoded: Decoded[] = [];
    for (const some of this.decode(updates)) {
      for (const each of some) decoded.push(each);
      await nextTurn();
    }
    return { load: () => this.replaceWith(decoded), apply: () => this.commit(decoded) };
  }

  private *decode(updates: TableUpdates): Generator<Decoded[]> {
    for (const [table, rows] of Object.entries(updates)) {
      const { columns } = this.find(table);
      for (const piece of rows instanceof Pieces ? rows : [rows]) {
        yield Object.entries(piece as Record<string, RowUpdate>).map(([uuid, update]) => {
          const whole = update.insert ?? update.initial;
          if (!whole) return { table, uuid, update };
          return { table, uuid, ...wholeRow('insert', decodeRow(columns, whole)) };
        });
      }
    }
  }

  private replaceWith(decoded: readonly Decoded[]): void {
    for (const { rows } of this.tables.values()) rows.clear();
    this.commit(decoded);
  }

  private commit(decoded: readonly Decoded[]): Change<D>[] {
    return decoded.map((each): unknown => {
      const { table, uuid } = each;
      if (!each.kind) return { table, uuid, ...applyToRow(this.find(table), uuid, each.update) };
      this.find(table).rows.set(uuid, each.row);
      return each;
    }) as Change<D>[];
  }

  private find(name: string): Table {
    const table = this.tables.get(name);
    if (!table) throw new Error(`table ${name} is not monitored`);
    return table;
  }
}

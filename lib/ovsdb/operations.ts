import { encode, mapEntries } from './datum';
import { OvsdbError } from './errors';
import type { Operation, WireOperation } from './operation';
import { LAYOUTS } from './spec';
import type {
  ColumnKind,
  DatabaseSpec,
  Input,
  MapInput,
  RowInput,
  SetKind,
  StringsInput,
  TableName,
  TableSpec,
} from './spec';

export interface RowOptions {
  /** Do nothing if the row is gone, instead of failing the transaction with `row-missing`. */
  readonly ifExists?: boolean;
}

type Comparison<K extends ColumnKind> =
  | '=='
  | '!='
  | (K extends SetKind | 'map' ? 'includes' | 'excludes' : never)
  | (K extends 'integer' ? '<' | '<=' | '>' | '>=' : never);

export type Condition<T extends TableSpec> =
  | readonly ['_uuid', '==' | '!=', string]
  | { [C in keyof T & string]: readonly [C, Comparison<T[C]>, Input<T[C]>] }[keyof T & string];

interface SetMutation {
  readonly insert?: StringsInput;
  readonly delete?: StringsInput;
}

interface MapMutation {
  readonly set?: MapInput;
  /** Keys to remove. */
  readonly delete?: StringsInput;
}

interface IntegerMutation {
  readonly add: number;
}

type Mutation<K extends ColumnKind> = K extends SetKind
  ? SetMutation
  : K extends 'map'
    ? MapMutation
    : K extends 'integer'
      ? IntegerMutation
      : never;

/** Within a column, `delete` is applied first. */
export type Mutations<T extends TableSpec> = { readonly [C in keyof T]?: Mutation<T[C]> };

type AnyMutation = Partial<SetMutation & MapMutation & IntegerMutation>;

function encodeMutation(kind: ColumnKind, mutation: AnyMutation, field: string): unknown[][] {
  const steps: unknown[][] = [];
  const keysKind = LAYOUTS[kind].shape === 'map' ? 'string-set' : kind;
  if (mutation.delete) steps.push(['delete', encode(keysKind, mutation.delete, field)]);
  if (mutation.insert) steps.push(['insert', encode(kind, mutation.insert, field)]);
  if (mutation.set) {
    // Inserting into a map keeps a key's old value, so the key has to go first.
    const keys = mapEntries(mutation.set, field).map(([key]) => key);
    steps.push(['delete', encode(keysKind, keys, field)]);
    steps.push(['insert', encode(kind, mutation.set, field)]);
  }
  if (mutation.add !== undefined) steps.push(['+=', encode(kind, mutation.add, field)]);
  return steps;
}

/** A `wait` that never blocks: it compares the matching rows with no rows, and passes or fails. */
export function existenceCheck(table: string, where: unknown, exists: boolean): WireOperation {
  const until = exists ? '!=' : '==';
  return { op: 'wait', table, where, timeout: 0, columns: ['_uuid'], until, rows: [] };
}

function onRow(
  wire: WireOperation & { table: string },
  uuid: string,
  { ifExists = false }: RowOptions = {},
): Operation {
  const where = [['_uuid', '==', encode('uuid', uuid, `${wire.table}._uuid`)]];
  return { wire: { ...wire, where }, uuid, needsRow: !ifExists };
}

/** Builds operations from plain values. Throws `invalid-value` for one that misfits its column. */
export class Operations<D extends DatabaseSpec> {
  constructor(private readonly spec: D) {}

  /** The caller picks the UUID, so that other operations can refer to the row and a repeat fails. */
  insert<Name extends TableName<D>>(table: Name, uuid: string, row: RowInput<D[Name]>): Operation {
    encode('uuid', uuid, `${table}._uuid`);
    return { wire: { op: 'insert', table, uuid, row: this.encodeRow(table, row) }, uuid };
  }

  update<Name extends TableName<D>>(
    table: Name,
    uuid: string,
    row: RowInput<D[Name]>,
    options?: RowOptions,
  ): Operation {
    return onRow({ op: 'update', table, row: this.encodeRow(table, row) }, uuid, options);
  }

  mutate<Name extends TableName<D>>(
    table: Name,
    uuid: string,
    changes: Mutations<D[Name]>,
    options?: RowOptions,
  ): Operation {
    const mutations = Object.entries(changes).flatMap(([column, mutation = {}]) =>
      encodeMutation(this.kindOf(table, column), mutation as AnyMutation, `${table}.${column}`).map(
        (step) => [column, ...step],
      ),
    );
    return onRow({ op: 'mutate', table, mutations }, uuid, options);
  }

  delete(table: TableName<D>, uuid: string, options?: RowOptions): Operation {
    return onRow({ op: 'delete', table }, uuid, options);
  }

  /** Fails the transaction with `wait-failed` unless some row meets all the conditions. */
  wait<Name extends TableName<D>>(table: Name, where: readonly Condition<D[Name]>[]): Operation {
    return { wire: existenceCheck(table, this.encodeConditions(table, where), true) };
  }

  /** Fails the transaction with `wait-failed` if some row meets all the conditions. */
  waitAbsent<Name extends TableName<D>>(
    table: Name,
    where: readonly Condition<D[Name]>[],
  ): Operation {
    return { wire: existenceCheck(table, this.encodeConditions(table, where), false) };
  }

  /** Text for the database's log, as `ovsdb-tool show-log` prints it. */
  comment(comment: string): Operation {
    return { wire: { op: 'comment', comment } };
  }

  private encodeRow(table: string, row: object): Record<string, unknown> {
    const encoded: Record<string, unknown> = {};
    for (const column in row) {
      const value = (row as Record<string, unknown>)[column];
      if (value !== undefined) encoded[column] = this.encodeColumn(table, column, value);
    }
    return encoded;
  }

  private encodeConditions(
    table: string,
    where: readonly (readonly [string, string, unknown])[],
  ): unknown[] {
    return where.map(([column, comparison, value]) => [
      column,
      comparison,
      this.encodeColumn(table, column, value),
    ]);
  }

  private encodeColumn(table: string, column: string, value: unknown): unknown {
    return encode(this.kindOf(table, column), value, `${table}.${column}`);
  }

  private kindOf(table: string, column: string): ColumnKind {
    const kind = column === '_uuid' ? 'uuid' : this.spec[table]?.[column];
    if (!kind) throw new OvsdbError('invalid-value', `${table}.${column} is not a declared column`);
    return kind;
  }
}

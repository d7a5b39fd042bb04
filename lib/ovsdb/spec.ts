/** The JavaScript value of each kind of column. Integers are exact up to 2^53. */
export interface KindValues {
  string: string;
  integer: number;
  boolean: boolean;
  uuid: string;
  'optional-string': string | null;
  'optional-integer': number | null;
  'optional-boolean': boolean | null;
  'optional-uuid': string | null;
  'string-set': ReadonlySet<string>;
  'uuid-set': ReadonlySet<string>;
  'integer-set': ReadonlySet<number>;
  map: ReadonlyMap<string, string>;
  /** With a `?`, older schemas may lack the column, which then reads as its default. */
  'integer?': number;
  'optional-uuid?': string | null;
}

export type ColumnKind = keyof KindValues;
export type SetKind = 'string-set' | 'uuid-set';
export type Value = KindValues[ColumnKind];

export type TableSpec = Readonly<Record<string, ColumnKind>>;
/** The tables and columns that a client reads and writes. Declare it `as const`. */
export type DatabaseSpec = Readonly<Record<string, TableSpec>>;
export type TableName<D extends DatabaseSpec> = keyof D & string;

export type Row<T extends TableSpec> = { readonly [C in keyof T]: KindValues[T[C]] };

export type StringsInput = ReadonlySet<string> | readonly string[];
export type MapInput = ReadonlyMap<string, string> | Readonly<Record<string, string>>;

/** What may be written to a column: its value, an array for a set, or an object for a map. */
export type Input<K extends ColumnKind> = K extends SetKind
  ? StringsInput
  : K extends 'map'
    ? MapInput
    : KindValues[K];

export type RowInput<T extends TableSpec> = { readonly [C in keyof T]?: Input<T[C]> };

export type AtomType = 'string' | 'integer' | 'boolean' | 'uuid';

export interface Layout {
  readonly atom: AtomType;
  readonly shape: 'scalar' | 'optional' | 'set' | 'map';
  readonly mayBeMissing?: true;
}

export const LAYOUTS: Readonly<Record<ColumnKind, Layout>> = {
  string: { atom: 'string', shape: 'scalar' },
  integer: { atom: 'integer', shape: 'scalar' },
  boolean: { atom: 'boolean', shape: 'scalar' },
  uuid: { atom: 'uuid', shape: 'scalar' },
  'optional-string': { atom: 'string', shape: 'optional' },
  'optional-integer': { atom: 'integer', shape: 'optional' },
  'optional-boolean': { atom: 'boolean', shape: 'optional' },
  'optional-uuid': { atom: 'uuid', shape: 'optional' },
  'string-set': { atom: 'string', shape: 'set' },
  'uuid-set': { atom: 'uuid', shape: 'set' },
  'integer-set': { atom: 'integer', shape: 'set' },
  map: { atom: 'string', shape: 'map' },
  'integer?': { atom: 'integer', shape: 'scalar', mayBeMissing: true },
  'optional-uuid?': { atom: 'uuid', shape: 'optional', mayBeMissing: true },
};

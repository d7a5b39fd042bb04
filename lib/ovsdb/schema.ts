import { OvsdbError } from './errors';
import { LAYOUTS, type DatabaseSpec, type Layout } from './spec';

type BaseType = string | { readonly type: string; readonly refTable?: string };

interface FullType {
  readonly key: BaseType;
  readonly value?: BaseType;
  readonly min?: number;
  readonly max?: number | 'unlimited';
}

/** The part of a database schema (RFC 7047 section 3.2) that decides how values are read. */
export interface Schema {
  readonly name: string;
  readonly version: string;
  readonly tables: Record<string, { columns: Record<string, { type: string | FullType }> }>;
}

function atomOf(base: BaseType): string {
  return typeof base === 'string' ? base : base.type;
}

function fits({ atom, shape }: Layout, type: string | FullType): boolean {
  const full: FullType = typeof type === 'string' ? { key: type } : type;
  const { key, value, min = 1, max = 1 } = full;
  if (atomOf(key) !== atom) return false;
  if (value !== undefined) {
    return shape === 'map' && atomOf(value) === 'string' && min === 0 && max !== 1;
  }
  if (max === 1) return shape === (min === 0 ? 'optional' : 'scalar');
  // A set that cannot be empty defaults to one zero element, which a monitor would leave out and
  // we would read as empty. References are safe, as they never hold that default.
  return shape === 'set' && (min === 0 || (typeof key !== 'string' && key.refTable !== undefined));
}

/** Diffs mean different things for different types, so a wrong kind would corrupt the replica. */
export function checkSchema(spec: DatabaseSpec, schema: Schema): void {
  const problems = Object.entries(spec).flatMap(([table, columns]) => {
    const actual = schema.tables[table]?.columns;
    if (!actual) return [`table ${table} is missing`];
    return Object.entries(columns).flatMap(([column, kind]) => {
      const type = actual[column]?.type;
      if (type === undefined) {
        return LAYOUTS[kind].mayBeMissing ? [] : [`column ${table}.${column} is missing`];
      }
      if (fits(LAYOUTS[kind], type)) return [];
      return [`column ${table}.${column} has type ${JSON.stringify(type)}, not ${kind}`];
    });
  });
  if (problems.length > 0) {
    throw new OvsdbError(
      'schema-mismatch',
      `Schema ${schema.name} ${schema.version} does not fit: ${problems.join('; ')}`,
    );
  }
}

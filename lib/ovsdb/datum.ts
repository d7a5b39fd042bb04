// Column values in the notation of RFC 7047 section 5.1.
import { inspect } from 'node:util';
import { OvsdbError } from './errors';
import { LAYOUTS, type AtomType, type ColumnKind, type Value } from './spec';

type Atom = string | number | boolean;

export const ZERO_UUID = '00000000-0000-0000-0000-000000000000';

// Lower case only: the server answers in lower case, so another spelling would never be found.
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

const ATOMS: Record<AtomType, { name: string; zero: Atom; accepts(value: unknown): boolean }> = {
  string: { name: 'a string', zero: '', accepts: (value) => typeof value === 'string' },
  integer: { name: 'an integer', zero: 0, accepts: Number.isSafeInteger },
  boolean: { name: 'a boolean', zero: false, accepts: (value) => typeof value === 'boolean' },
  uuid: {
    name: 'a lower-case UUID',
    zero: ZERO_UUID,
    accepts: (value) => typeof value === 'string' && UUID.test(value),
  },
};

function invalid(field: string, expected: string, value: unknown): OvsdbError {
  return new OvsdbError('invalid-value', `${field} must be ${expected}, not ${inspect(value)}`);
}

function encodeAtom(type: AtomType, value: unknown, field: string): unknown {
  if (!ATOMS[type].accepts(value)) throw invalid(field, ATOMS[type].name, value);
  return type === 'uuid' ? ['uuid', value] : value;
}

export function mapEntries(value: unknown, field: string): [unknown, unknown][] {
  if (value instanceof Map) return [...value];
  if (typeof value !== 'object' || value === null || Symbol.iterator in value) {
    throw invalid(field, 'a Map or an object', value);
  }
  return Object.entries(value);
}

/** `field` names the value in the error, should it not fit the kind. */
export function encode(kind: ColumnKind, value: unknown, field: string): unknown {
  const { atom, shape } = LAYOUTS[kind];
  const one = (element: unknown): unknown => encodeAtom(atom, element, field);
  switch (shape) {
    case 'scalar':
      return one(value);
    case 'optional':
      return value === null ? ['set', []] : one(value);
    case 'set':
      if (!Array.isArray(value) && !(value instanceof Set)) {
        throw invalid(field, 'a Set or an array', value);
      }
      // The server refuses a set that repeats an element.
      return ['set', [...new Set<unknown>(value)].map(one)];
    case 'map':
      return ['map', mapEntries(value, field).map((pair) => pair.map(one))];
  }
}

function decodeAtom(wire: unknown): Atom {
  return (Array.isArray(wire) ? wire[1] : wire) as Atom;
}

/** A set of one element may arrive as the bare element. */
function decodeAtoms(wire: unknown): Atom[] {
  const elements = Array.isArray(wire) && wire[0] === 'set' ? (wire[1] as unknown[]) : [wire];
  return elements.map(decodeAtom);
}

export function decodeSet(wire: unknown): string[] {
  return decodeAtoms(wire) as string[];
}

export function decodePairs(wire: unknown): [string, string][] {
  return (wire as ['map', [string, string][]])[1];
}

/** Monitors leave out a column that holds its default, so `undefined` decodes to the default. */
export function decode(kind: ColumnKind, wire: unknown): Value {
  const { atom, shape } = LAYOUTS[kind];
  const omitted = wire === undefined;
  switch (shape) {
    case 'scalar':
      return omitted ? ATOMS[atom].zero : decodeAtom(wire);
    case 'optional':
      return omitted ? null : (decodeAtoms(wire)[0] ?? null);
    case 'set':
      return new Set(omitted ? [] : decodeSet(wire));
    case 'map':
      return new Map(omitted ? [] : decodePairs(wire));
  }
}

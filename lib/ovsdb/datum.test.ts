import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decode, encode, ZERO_UUID } from './datum';
import type { ColumnKind, Value } from './spec';

// Words of the notation itself must survive as data.
const text = fc.oneof(fc.string(), fc.constantFrom('set', 'map', 'uuid', '__proto__'));
const setOf = (element: fc.Arbitrary<string>) => fc.array(element).map((all) => new Set(all));

const KINDS: [ColumnKind, fc.Arbitrary<Value>, Value][] = [
  ['string', text, ''],
  ['integer', fc.maxSafeInteger(), 0],
  ['boolean', fc.boolean(), false],
  ['uuid', fc.uuid(), ZERO_UUID],
  ['optional-string', fc.option(text), null],
  ['optional-integer', fc.option(fc.integer()), null],
  ['optional-boolean', fc.option(fc.boolean()), null],
  ['optional-uuid', fc.option(fc.uuid()), null],
  ['string-set', setOf(text), new Set()],
  ['uuid-set', setOf(fc.uuid()), new Set()],
  ['map', fc.array(fc.tuple(text, text)).map((pairs) => new Map(pairs)), new Map()],
];

test.each(KINDS)('%s survives the wire, and has a default', (kind, values, fallback) => {
  fc.assert(
    fc.property(values, (value) => {
      expect(decode(kind, JSON.parse(JSON.stringify(encode(kind, value, 'T.c'))))).toEqual(value);
    }),
  );
  expect(decode(kind, undefined)).toEqual(fallback);
});

test('reads a bare element as a set of one', () => {
  expect(decode('string-set', 'set')).toEqual(new Set(['set']));
  expect(decode('uuid-set', ['uuid', ZERO_UUID])).toEqual(new Set([ZERO_UUID]));
});

test('writes arrays without repeats, and objects as maps', () => {
  expect(encode('string-set', ['a', 'b', 'a'], 'T.c')).toEqual(['set', ['a', 'b']]);
  expect(encode('map', { a: 'b' }, 'T.c')).toEqual(['map', [['a', 'b']]]);
});

test.each<[ColumnKind, unknown, string]>([
  ['integer', 1.5, 'an integer, not 1.5'],
  ['integer', 2 ** 53, 'an integer, not 9007199254740992'],
  ['string', null, 'a string, not null'],
  ['uuid-set', ['web'], "a lower-case UUID, not 'web'"],
  ['string-set', 'web', "a Set or an array, not 'web'"],
  ['map', ['web'], "a Map or an object, not [ 'web' ]"],
  ['map', { a: 1 }, 'a string, not 1'],
])('refuses as %s the value %j', (kind, value, reason) => {
  expect(() => encode(kind, value, 'T.c')).toThrow(`T.c must be ${reason}`);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ZERO_UUID } from './datum';
import { Operations } from './operations';
import { findFailure, isSendable, planTransaction } from './transaction';

const ops = new Operations({ T: { ids: 'map' } });
const steps = planTransaction([ops.comment('first'), ops.comment('second')]);

test('any well-formed text without NUL is sendable', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      expect(isSendable(text)).toBe(!text.includes('\0'));
    }),
  );
});

test.each(['a\0', '\ud83d', 'a\udd12\ud83d'])('names the column that holds %j', (key) => {
  expect(() => planTransaction([ops.insert('T', ZERO_UUID, { ids: { [key]: '' } })])).toThrow(
    `Operation 0 (insert T ${ZERO_UUID}) has a NUL or a lone surrogate in row.ids`,
  );
});

test.each([[null], [[]], [[{}]], [[{}, null]], [[{}, {}, {}]]])('%j is not a success', (reply) => {
  expect(findFailure(steps, reply)).toMatchObject({ code: 'protocol-error', outcomeUnknown: true });
});

test.each([
  ['I/O error', 'io-error', true],
  ['cluster error', 'cluster-error', true],
  ['resources exhausted', 'resources-exhausted', false],
  ['something new', 'server-error', false],
])('a commit that fails with %j is %s', (error, code, outcomeUnknown) => {
  expect(findFailure(steps, [{}, {}, { error, details: 'why' }])).toMatchObject({
    code,
    outcomeUnknown,
    index: undefined,
    message: `The commit failed: ${error}: why`,
  });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';

import { listEdit } from './list-edit';

test('a removal and an addition leave the other items alone', () => {
  expect(listEdit([...'abcd'], [...'acde'])).toEqual({ kept: [0, 2, 3], left: ['b'], came: ['e'] });
});

test('an edit turns any list into any other', () => {
  const list = fc.array(fc.nat(4));
  fc.assert(
    fc.property(list, list, (was, is) => {
      const { kept, left, came } = listEdit(was, is);
      expect([...kept.map((at) => was[at]), ...came]).toEqual(is);
      expect(was.filter((_, at) => !kept.includes(at))).toEqual(left);
    }),
  );
});

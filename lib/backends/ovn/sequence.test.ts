import fc from 'fast-check';
import { expect, test } from 'vitest';

import { leapFrom, REACH, SEQUENCE_LEAP } from './sequence';

const anyReport = fc.oneof(
  fc.nat(5 * REACH),
  fc.integer(),
  fc.constantFrom(1_798_000_000_000_000, 1.8e18),
);

test('a leap leaves each reported number well behind, or out of reach', () => {
  fc.assert(
    fc.property(fc.nat(3 * REACH), fc.array(anyReport), (start, reported) => {
      const next = leapFrom(start, reported);
      for (const number of [start, ...reported]) {
        expect(number <= next - SEQUENCE_LEAP || number > next + REACH).toBe(true);
      }
      expect(next).toBeGreaterThan(start);
      expect(next).toBeLessThan(start + 2 * REACH * (reported.length + 1));
    }),
  );
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_DELAY_MS, reconnectDelay } from './backoff';

test('doubles once per round of the remotes', () => {
  const delays = [0, 1, 2, 3, 6].map((failures) => reconnectDelay(failures, 3, 1));
  expect(delays).toEqual([50, 50, 50, 100, 200]);
});

test('always pauses, and never beyond the cap', () => {
  const jitters = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 9 }), jitters, (failures, remotes, jitter) => {
      const delay = reconnectDelay(failures, remotes, jitter);
      expect(delay).toBeGreaterThanOrEqual(25);
      expect(delay).toBeLessThanOrEqual(MAX_DELAY_MS);
    }),
  );
});

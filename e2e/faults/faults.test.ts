import { expect, it } from 'vitest';

import { FAULTS } from './faults';
import { runFaults } from './run';

it('comes through every kind of fault', { timeout: 900_000 }, async () => {
  const counts = await runFaults({ seed: 1, seconds: 0 });

  // A run that wrote, claimed or probed nothing would pass too.
  expect(counts.faults).toBe(FAULTS.length);
  expect(counts['writes acknowledged']).toBeGreaterThan(15);
  expect(counts['claims of "enforced" probed']).toBeGreaterThan(FAULTS.length);
  expect(counts['packets that had to pass']).toBeGreaterThan(100);
  expect(counts['replies that had to pass']).toBeGreaterThan(100);
  expect(counts['replies that had to be stopped']).toBeGreaterThan(100);
  expect(counts['packets passed']).toBeLessThan(counts['packets sent']);
});

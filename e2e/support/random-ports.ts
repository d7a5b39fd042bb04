import fc from 'fast-check';

import { isPort, type PortRange } from '@/lib/policy/port-set';

// Small numbers make ranges meet and overlap; the ends of the axis are where mistakes hide.
const port = fc.oneof(
  fc.integer({ min: 1, max: 30 }),
  fc.integer({ min: 1, max: 65535 }),
  fc.integer({ min: 65530, max: 65535 }),
);

export const portRanges = fc.array(
  fc.oneof(
    port.map((only) => ({ min: only, max: only })),
    fc.tuple(port, port).map(([a, b]) => ({ min: Math.min(a, b), max: Math.max(a, b) })),
  ),
  { maxLength: 12 },
);

/** The ports on and beside each end, between which membership cannot change. */
export function edgesOf(ranges: readonly PortRange[]) {
  return [1, 65535, ...ranges.flatMap(({ min, max }) => [min - 1, min, max, max + 1])].filter(
    isPort,
  );
}

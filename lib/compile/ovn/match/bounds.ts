import { ALL_TRAFFIC } from '@/lib/policy/filter';
import {
  intersectTraffic,
  NO_TRAFFIC,
  sameTraffic,
  subtractTraffic,
  type TrafficSet,
  unionTraffic,
} from '@/lib/policy/sets/traffic-set';

/**
 * A set of packets that is known only in part, as when a match tests the source port, which a
 * `TrafficSet` does not hold. All of `surely` is in it, and nothing outside `possibly`.
 */
export interface Bounds {
  readonly surely: TrafficSet;
  readonly possibly: TrafficSet;
}

export function exactly(traffic: TrafficSet): Bounds {
  return { surely: traffic, possibly: traffic };
}

export function atMost(traffic: TrafficSet): Bounds {
  return { surely: NO_TRAFFIC, possibly: traffic };
}

export const EVERYTHING = exactly(ALL_TRAFFIC);
export const NOTHING = exactly(NO_TRAFFIC);
export const UNKNOWN = atMost(ALL_TRAFFIC);

export function isExact({ surely, possibly }: Bounds): boolean {
  return surely === possibly || sameTraffic(surely, possibly);
}

export function intersectBounds(a: Bounds, b: Bounds): Bounds {
  if (a === EVERYTHING || b === NOTHING) return b;
  if (b === EVERYTHING || a === NOTHING) return a;
  return boundsOf([a, b], (side) => intersectTraffic(a[side], b[side]));
}

export function uniteBounds(all: readonly Bounds[]): Bounds {
  return boundsOf(all, (side) => unionTraffic(all.map((each) => each[side])));
}

export function subtractBounds(from: Bounds, removed: Bounds): Bounds {
  return boundsOf([from, removed], (side) =>
    subtractTraffic(from[side], removed[side === 'surely' ? 'possibly' : 'surely']),
  );
}

/** Exact operands, the usual case, are worked through once. */
function boundsOf(operands: readonly Bounds[], work: (side: keyof Bounds) => TrafficSet): Bounds {
  const surely = work('surely');
  const areExact = operands.every((each) => each.surely === each.possibly);
  return { surely, possibly: areExact ? surely : work('possibly') };
}

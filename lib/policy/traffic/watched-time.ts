import { type Edges, edgesOf, intersectEdges, subtractEdges, uniteEdges } from '../sets/edges';

/** Milliseconds since the epoch. */
export type Time = Edges<number>;

export interface Period {
  sees: string;
  from: number;
  to: number;
}

export function timeSeeing(periods: readonly Period[], what: 'allowed' | 'dropped'): Time {
  return edgesOf(
    periods.flatMap(({ sees, from, to }) =>
      (sees === 'all' || sees === what) && from < to ? [[from, to] as const] : [],
    ),
  );
}

/** Splits the time that was not wholly watched by what is missing from it. */
export function unwatchedTime(
  periods: readonly Period[],
  from: number,
  to: number,
): Record<'all' | 'allowed' | 'dropped', Time> {
  const whole = from < to ? [from, to] : [];
  const [allowed, dropped] = [timeSeeing(periods, 'allowed'), timeSeeing(periods, 'dropped')];
  return {
    all: subtractEdges(whole, uniteEdges([allowed, dropped])),
    allowed: intersectEdges(whole, subtractEdges(dropped, allowed)),
    dropped: intersectEdges(whole, subtractEdges(allowed, dropped)),
  };
}

export function lengthOf(time: Time): number {
  return time.reduce((sum, edge, at) => (at % 2 === 0 ? sum - edge : sum + edge), 0);
}

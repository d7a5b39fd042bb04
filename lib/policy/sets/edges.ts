type Point = number | bigint;

/**
 * A set of whole numbers, as the ascending points where membership flips: `[80, 81, 500, 601]` is
 * 80 and 500-600. The form is canonical, so equal sets are equal arrays.
 */
export type Edges<P extends Point> = readonly P[];

/** `start` is included and `end` is not. */
export type Interval<P extends Point> = readonly [start: P, end: P];

/** Decides membership of a result from membership of the two operands. */
export type Operation = (inFirst: boolean, inSecond: boolean) => boolean;

export const UNION: Operation = (a, b) => a || b;
export const INTERSECTION: Operation = (a, b) => a && b;
export const DIFFERENCE: Operation = (a, b) => a && !b;

export function comparePoints(a: Point, b: Point): number {
  return Number(a > b) - Number(a < b);
}

export function edgesOf<P extends Point>(intervals: readonly Interval<P>[]): Edges<P> {
  const edges: P[] = [];
  for (const [start, end] of intervals.toSorted((a, b) => comparePoints(a[0], b[0]))) {
    const last = edges.at(-1);
    if (last === undefined || start > last) edges.push(start, end);
    else if (end > last) edges[edges.length - 1] = end;
  }
  return edges;
}

export function intervalsOf<P extends Point>(edges: Edges<P>): Interval<P>[] {
  const intervals: Interval<P>[] = [];
  for (let end = 1; end < edges.length; end += 2)
    intervals.push([edges[end - 1] as P, edges[end] as P]);
  return intervals;
}

/** The smaller of two points, where undefined stands for the end of a list. */
export function earlier<P extends Point>(a: P | undefined, b: P | undefined): P | undefined {
  return a === undefined || (b !== undefined && b < a) ? b : a;
}

export function combineEdges<P extends Point>(a: Edges<P>, b: Edges<P>, keep: Operation): Edges<P> {
  const edges: P[] = [];
  let passedA = 0;
  let passedB = 0;
  for (let at = earlier(a[0], b[0]); at !== undefined; at = earlier(a[passedA], b[passedB])) {
    if (a[passedA] === at) passedA += 1;
    if (b[passedB] === at) passedB += 1;
    if (keep(isOdd(passedA), isOdd(passedB)) !== isOdd(edges.length)) edges.push(at);
  }
  return edges;
}

export function sameEdges<P extends Point>(a: Edges<P>, b: Edges<P>): boolean {
  return a === b || (a.length === b.length && a.every((edge, index) => edge === b[index]));
}

export function holdsPoint<P extends Point>(edges: Edges<P>, point: P): boolean {
  return isOdd(countUpTo(edges, point));
}

/** Costs by the size of `inner`, so a small set is checked quickly against a large one. */
export function holdsAll<P extends Point>(outer: Edges<P>, inner: Edges<P>): boolean {
  return inner.every((edge, index) => {
    if (isOdd(index)) return true;
    const passed = countUpTo(outer, edge);
    return isOdd(passed) && (inner[index + 1] ?? edge) <= (outer[passed] ?? edge);
  });
}

/** How many of the ascending points are at or below this one. */
export function countUpTo<P extends Point>(edges: Edges<P>, point: P): number {
  let low = 0;
  let high = edges.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((edges[middle] ?? point) <= point) low = middle + 1;
    else high = middle;
  }
  return low;
}

function isOdd(count: number): boolean {
  return count % 2 === 1;
}

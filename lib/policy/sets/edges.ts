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

/** Joins halves, so that no edge is copied more than log n times. One set is given back as it is. */
export function uniteEdges<P extends Point>(sets: readonly Edges<P>[]): Edges<P> {
  const unite = (some: readonly Edges<P>[]): Edges<P> => {
    if (some.length <= 1) return some[0] ?? [];
    const half = some.length >>> 1;
    return combineEdges(unite(some.slice(0, half)), unite(some.slice(half)), UNION);
  };
  return unite(sets.length > 1 ? [...new Set(sets)] : sets);
}

/** Gives an operand itself if the other holds it. Beyond a plain copy, it costs by the smaller. */
export function intersectEdges<P extends Point>(a: Edges<P>, b: Edges<P>): Edges<P> {
  const [few, many] = a.length <= b.length ? [a, b] : [b, a];
  if (few === many || holdsAll(many, few)) return few;
  if (many.length > 0 && holdsAll(few, [many[0] as P, many.at(-1) as P])) return many;
  const edges: P[] = [];
  for (const [start, end] of intervalsOf(few)) {
    const [first, last] = [countUpTo(many, start), skipBelow(many, 0, end)];
    if (isOdd(first)) edges.push(start);
    for (let index = first; index < last; index++) edges.push(many[index] as P);
    if (isOdd(last)) edges.push(end);
  }
  return edges;
}

/** Gives `set` itself if it loses nothing. Beyond a plain copy, it costs by the smaller of the two. */
export function subtractEdges<P extends Point>(set: Edges<P>, removed: Edges<P>): Edges<P> {
  if (set === removed) return [];
  if (!meets(set, removed)) return set;
  const edges: P[] = [];
  let [passed, passedRemoved] = [0, 0];
  for (let at = set[0]; at !== undefined; at = set[passed]) {
    // Between two of the set's intervals, whatever is removed makes no difference.
    if (!isOdd(passed)) passedRemoved = skipBelow(removed, passedRemoved, at);
    const next = removed[passedRemoved];
    if (next === undefined || at < next) {
      const end = next === undefined ? set.length : skipBelow(set, passed, next);
      if (isOdd(passedRemoved)) passed = end;
      while (passed < end) edges.push(set[passed++] as P);
    } else if (at === next && isOdd(passed) === isOdd(passedRemoved)) {
      // Where the two run alike, nothing is left.
      while (passed < set.length && set[passed] === removed[passedRemoved]) {
        passed += 1;
        passedRemoved += 1;
      }
    } else {
      if (at === next) passed += 1;
      passedRemoved += 1;
      if ((isOdd(passed) && !isOdd(passedRemoved)) !== isOdd(edges.length)) edges.push(next);
    }
  }
  return edges;
}

/** Whether they share a point. Costs by the smaller of the two. */
export function meets<P extends Point>(a: Edges<P>, b: Edges<P>): boolean {
  const [few, many] = a.length <= b.length ? [a, b] : [b, a];
  return few.some((start, index) => {
    if (isOdd(index)) return false;
    const [passed, end] = [countUpTo(many, start), few[index + 1] as P];
    return isOdd(passed) || (many[passed] ?? end) < end;
  });
}

/** How many edges of `many` lie in `few`, its own edges included. Costs by the size of `few`. */
export function countInside<P extends Point>(many: Edges<P>, few: Edges<P>): number {
  return intervalsOf(few).reduce(
    (count, [start, end]) => count + countUpTo(many, end) - skipBelow(many, 0, start),
    0,
  );
}

export function sameEdges<P extends Point>(a: Edges<P>, b: Edges<P>): boolean {
  return a === b || (a.length === b.length && a.every((edge, index) => edge === b[index]));
}

export function holdsPoint<P extends Point>(edges: Edges<P>, point: P): boolean {
  return isOdd(countUpTo(edges, point));
}

/** Costs by the size of `inner`, so a small set is checked quickly against a large one. */
export function holdsAll<P extends Point>(outer: Edges<P>, inner: Edges<P>): boolean {
  if (outer === inner) return true;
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

/** The index of the first edge from `from` on that is not below the point. */
function skipBelow<P extends Point>(edges: Edges<P>, from: number, point: P): number {
  if ((edges[from] ?? point) >= point) return from;
  const passed = countUpTo(edges, point);
  return edges[passed - 1] === point ? passed - 1 : passed;
}

function isOdd(count: number): boolean {
  return count % 2 === 1;
}

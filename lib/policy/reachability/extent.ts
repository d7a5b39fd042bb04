import type { Extent } from '../evaluator';
import { combineEdges, INTERSECTION, UNION } from '../sets/edges';
import { ALL_SERVICES, type ServiceSet } from '../sets/service-set';

// Most operands in a matrix are empty, whole or one and the same, so those cost nothing.
export function either(a: ServiceSet, b: ServiceSet): ServiceSet {
  if (a === b || b.length === 0) return a;
  return a.length === 0 ? b : combineEdges(a, b, UNION);
}

export function both(a: ServiceSet, b: ServiceSet): ServiceSet {
  if (a === b || a.length === 0 || b === ALL_SERVICES) return a;
  return b.length === 0 || a === ALL_SERVICES ? b : combineEdges(a, b, INTERSECTION);
}

/** The extent over the cases of both. Undefined stands for no case at all. */
export function widen(a: Extent | undefined, b: Extent): Extent {
  return a ? { always: both(a.always, b.always), sometimes: either(a.sometimes, b.sometimes) } : b;
}

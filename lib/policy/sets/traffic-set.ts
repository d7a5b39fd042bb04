import type { Address } from '../prefix';
import { remembered, rememberedPair } from '../remembered';
import { addressPoint, type AddressSet } from './address-set';
import {
  combineEdges,
  DIFFERENCE,
  earlier,
  edgesOf,
  holdsPoint,
  INTERSECTION,
  meets,
  type Operation,
  sameEdges,
  UNION,
} from './edges';
import { type Service, servicePoint, type ServiceSet } from './service-set';

/** The services that hold for every address from `from` up to the next band. */
interface Band {
  readonly from: bigint;
  readonly services: ServiceSet;
}

/**
 * An exact set of packets, by remote address and service. Neighbouring bands always differ, so
 * equal sets have equal bands. Its size follows the number of edges, never of addresses or ports.
 */
export type TrafficSet = readonly Band[];

/** Every one of these services, for every one of these addresses. */
export interface TrafficBlock {
  readonly addresses: AddressSet;
  readonly services: ServiceSet;
}

export const NO_TRAFFIC: TrafficSet = [];
const NO_SERVICES: ServiceSet = [];
/** A set of up to this many edges is quicker to work through again than to look up. */
export const FEW_EDGES = 32;

export function trafficSet({ addresses, services }: TrafficBlock): TrafficSet {
  if (services.length === 0) return NO_TRAFFIC;
  return addresses.map((from, index) => ({
    from,
    services: index % 2 === 0 ? services : NO_SERVICES,
  }));
}

/** Joins halves, so that no band is copied more than log n times. */
export function unionTraffic(sets: readonly TrafficSet[]): TrafficSet {
  if (sets.length <= 1) return sets[0] ?? NO_TRAFFIC;
  const half = sets.length >>> 1;
  return combine(unionTraffic(sets.slice(0, half)), unionTraffic(sets.slice(half)), UNION);
}

export function intersectTraffic(a: TrafficSet, b: TrafficSet): TrafficSet {
  return combine(a, b, INTERSECTION);
}

/** Costs by the part of `removed` that lies under `set`, so that a huge one can serve many. */
export function subtractTraffic(set: TrafficSet, removed: TrafficSet): TrafficSet {
  const [first, last] = [set[0], set.at(-1)];
  if (!first || !last) return NO_TRAFFIC;
  const start = Math.max(bandsUpTo(removed, first.from) - 1, 0);
  return combine(set, removed.slice(start, bandsUpTo(removed, last.from)), DIFFERENCE);
}

/** The addresses, widened to the edges of the set's bands: to the set they are alike, and simpler. */
export function outlineOf(addresses: AddressSet, set: TrafficSet): AddressSet {
  const [first, last] = [addresses[0], addresses.at(-1)];
  if (first === undefined || last === undefined) return [];
  const inside = set.slice(bandsUpTo(set, first), bandsUpTo(set, last - 1n));
  if (inside.length >= addresses.length) return addresses;
  const cuts = [first, ...inside.map(({ from }) => from), last];
  const stretches = cuts.slice(1).map((end, index) => [cuts[index] as bigint, end] as const);
  return edgesOf(stretches.filter((stretch) => meets(stretch, addresses)));
}

export function isNoTraffic(set: TrafficSet): boolean {
  return set.length === 0;
}

export function sameTraffic(a: TrafficSet, b: TrafficSet): boolean {
  return (
    a.length === b.length &&
    a.every(({ from, services }, index) => {
      const other = b[index];
      return other?.from === from && sameEdges(other.services, services);
    })
  );
}

export function holdsPacket(set: TrafficSet, remote: Address, service: Service): boolean {
  return holdsPoint(servicesWith(set, remote), servicePoint(service));
}

export function servicesWith(set: TrafficSet, remote: Address): ServiceSet {
  return servicesAt(set, bandsUpTo(set, addressPoint(remote)));
}

/** The set as disjoint blocks, one for each distinct set of services. */
export function blocksOf(set: TrafficSet): TrafficBlock[] {
  const [first, second, third] = set;
  if (first && second && !third)
    return [{ addresses: [first.from, second.from], services: first.services }];
  const blocks = new Map<string, { addresses: bigint[]; services: ServiceSet }>();
  const keyOf = remembered((services: ServiceSet) => services.join());
  set.forEach(({ from, services }, index) => {
    const next = set[index + 1];
    if (!next || services.length === 0) return;
    const key = keyOf(services);
    const block = blocks.get(key) ?? { addresses: [], services };
    block.addresses.push(from, next.from);
    blocks.set(key, block);
  });
  return [...blocks.values()];
}

function combine(a: TrafficSet, b: TrafficSet, keep: Operation): TrafficSet {
  const combineServices = servicesCombiner(keep);
  const bands: Band[] = [];
  let passedA = 0;
  let passedB = 0;
  for (;;) {
    const from = earlier(a[passedA]?.from, b[passedB]?.from);
    if (from === undefined) return bands;
    if (a[passedA]?.from === from) passedA += 1;
    if (b[passedB]?.from === from) passedB += 1;
    const services = combineServices(servicesAt(a, passedA), servicesAt(b, passedB));
    if (!sameEdges(services, servicesAt(bands, bands.length))) bands.push({ from, services });
  }
}

function bandsUpTo(bands: TrafficSet, point: bigint): number {
  let [low, high] = [0, bands.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((bands[middle]?.from ?? point) <= point) low = middle + 1;
    else high = middle;
  }
  return low;
}

function servicesAt(bands: TrafficSet, passed: number): ServiceSet {
  return bands[passed - 1]?.services ?? NO_SERVICES;
}

/**
 * Shares an operand where it can: most bands of a large policy meet an empty one. It also remembers
 * pairs, since every member of a remote group and every rule on a port group brings the same one.
 */
function servicesCombiner(keep: Operation): (a: ServiceSet, b: ServiceSet) => ServiceSet {
  const combined = (a: ServiceSet, b: ServiceSet): ServiceSet => {
    const result = combineEdges(a, b, keep);
    return [a, b].find((operand) => sameEdges(operand, result)) ?? result;
  };
  let known: typeof combined | undefined;
  return (a, b) => {
    if (b.length === 0) return keep(true, false) ? a : NO_SERVICES;
    if (a.length === 0) return keep(false, true) ? b : NO_SERVICES;
    if (a === b) return keep(true, true) ? a : NO_SERVICES;
    return a.length + b.length <= FEW_EDGES
      ? combined(a, b)
      : (known ??= rememberedPair(combined))(a, b);
  };
}

// Traffic as blocks that may overlap. Unlike a `TrafficSet`, they never spread a large address group
// or port group over the other rules, and what is worked out for one such set is remembered.
import { groupBy } from '../group-by';
import { rememberedPair } from '../remembered';
import { type Edges, intersectEdges, meets, subtractEdges, uniteEdges } from './edges';
import {
  FEW_EDGES,
  type TrafficBlock,
  type TrafficSet,
  trafficSet,
  unionTraffic,
} from './traffic-set';

type Operation<Result> = <P extends number | bigint>(a: Edges<P>, b: Edges<P>) => Result;
type SetOperation = <P extends number | bigint>(a: Edges<P>, b: Edges<P>) => Edges<P>;

/** As in a block list, whose holes every rule from anywhere gets. */
const MANY_EDGES = 4096;

/** Remembers the result for two large sets, or one that is very large. */
function sparing<Compute extends Operation<unknown>>(compute: Compute): Compute {
  const known = rememberedPair<Edges<number>, Edges<number>, unknown>(compute);
  const choose = (a: Edges<number>, b: Edges<number>): unknown =>
    Math.min(a.length, b.length) > FEW_EDGES || Math.max(a.length, b.length) > MANY_EDGES
      ? known(a, b)
      : compute(a, b);
  return choose as Compute;
}

export const overlap: Operation<boolean> = sparing(meets);
export const common: SetOperation = sparing(intersectEdges);
export const without: SetOperation = sparing(subtractEdges);

export function isEmptyBlock({ addresses, services }: TrafficBlock): boolean {
  return addresses.length === 0 || services.length === 0;
}

export function blocksMeet(a: TrafficBlock, b: TrafficBlock): boolean {
  return overlap(a.addresses, b.addresses) && overlap(a.services, b.services);
}

/** What the blocks have in common with `bounds`. */
export function clipBlocks(blocks: readonly TrafficBlock[], bounds: TrafficBlock): TrafficBlock[] {
  return blocks
    .filter((block) => blocksMeet(block, bounds))
    .map(({ addresses, services }) => ({
      addresses: common(addresses, bounds.addresses),
      services: common(services, bounds.services),
    }));
}

/** What is left of a block, cut so that each service stands in one piece. A block that loses nothing is given back. */
export function subtractBlocks(
  block: TrafficBlock,
  removed: readonly TrafficBlock[],
): TrafficBlock[] {
  let pieces = isEmptyBlock(block) ? [] : [block];
  for (const other of removed) {
    if (blocksMeet(block, other)) pieces = pieces.flatMap((piece) => cutBy(piece, other));
  }
  return pieces;
}

function cutBy(block: TrafficBlock, other: TrafficBlock): TrafficBlock[] {
  if (!blocksMeet(block, other)) return [block];
  const { addresses, services } = block;
  return [
    { addresses, services: without(services, other.services) },
    { addresses: without(addresses, other.addresses), services: common(services, other.services) },
  ].filter((piece) => !isEmptyBlock(piece));
}

/** One block for each set of addresses. */
export function joinByAddresses(blocks: readonly TrafficBlock[]): TrafficBlock[] {
  return [...groupBy(blocks, ({ addresses }) => identityOf(addresses)).values()].map((same) => ({
    addresses: same[0].addresses,
    services: uniteEdges(same.map(({ services }) => services)),
  }));
}

/** The same packets in fewer blocks. A large set stays the object that it was, unless it is joined with another. */
export function joinBlocks(blocks: readonly TrafficBlock[]): TrafficBlock[] {
  const isLarge = (edges: Edges<number | bigint>): boolean => edges.length > FEW_EDGES;
  const onPortGroups = blocks.filter(
    (block) => isLarge(block.services) && !isLarge(block.addresses),
  );
  const apart = new Set(onPortGroups);
  return joinByAddresses([
    ...blocks.filter((block) => !apart.has(block)),
    ...[...groupBy(onPortGroups, ({ services }) => services)].map(([services, same]) => ({
      addresses: uniteEdges(same.map(({ addresses }) => addresses)),
      services,
    })),
  ]);
}

export function trafficOf(blocks: readonly TrafficBlock[]): TrafficSet {
  return unionTraffic(joinBlocks(blocks).map(trafficSet));
}

/** A prefix is known by its value, and a group's addresses by being the same object. */
function identityOf(addresses: Edges<bigint>): unknown {
  return addresses.length <= 2 ? addresses.map((edge) => edge.toString(16)).join() : addresses;
}

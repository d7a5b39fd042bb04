import { groupBy } from '../group-by';
import type { AddressSet } from '../sets/address-set';
import { blocksMeet, joinBlocks, subtractBlocks } from '../sets/blocks';
import { countInside, sameEdges, subtractEdges, uniteEdges } from '../sets/edges';
import type { ServiceSet } from '../sets/service-set';
import {
  blocksOf,
  FEW_EDGES,
  outlineOf,
  sameTraffic,
  subtractTraffic,
  type TrafficBlock,
  type TrafficSet,
  trafficSet,
  unionTraffic,
} from '../sets/traffic-set';

/** With more edges than this, a set is too costly to copy or list for each combination of groups. */
export const MANY_EDGES = 1024;

/** What passes anyway. Blocks with many addresses or ports stand apart, so that work on them is done once. */
export interface AlreadyAdmitted {
  large: TrafficBlock[];
  others: TrafficSet;
}

/** Services, for the addresses of `pool` that are not in `except`. */
export interface Gain {
  readonly services: ServiceSet;
  readonly pool: AddressSet;
  /** Empty, unless very many addresses are left: it then spares a copy of the pool. */
  readonly except: AddressSet;
}

export function blockOf({ services, pool, except }: Gain): TrafficBlock {
  return { services, addresses: subtractEdges(pool, except) };
}

export function alreadyAdmitted(blocks: readonly TrafficBlock[]): AlreadyAdmitted {
  const isLarge = ({ addresses, services }: TrafficBlock): boolean =>
    Math.max(addresses.length, services.length) > FEW_EDGES;
  const joined = joinBlocks(blocks);
  return {
    large: joined.filter(isLarge),
    others: unionTraffic(joined.filter((block) => !isLarge(block)).map(trafficSet)),
  };
}

/**
 * The part of a block that does not pass anyway, cut so that each service stands in one block,
 * which is how people ask about it. Addresses that lose nothing stay the same object.
 */
export function gainOver(wanted: TrafficBlock, { large, others }: AlreadyAdmitted): Gain[] {
  const left = subtractBlocks(wanted, large);
  const gained = left.flatMap(({ addresses, services }) => {
    const outline = outlineOf(addresses, others);
    const parts = byService(subtractTraffic(trafficSet({ addresses: outline, services }), others));
    return parts.map((part) => {
      const except = subtractEdges(outline, part.addresses);
      return addresses.length - countInside(addresses, except) > MANY_EDGES
        ? { services: part.services, pool: addresses, except }
        : { services: part.services, pool: subtractEdges(addresses, except), except: [] };
    });
  });
  return left.length > 1 ? joinAlike(gained) : gained;
}

export function admitsSome(wanted: TrafficBlock, { large, others }: AlreadyAdmitted): boolean {
  if (large.some((block) => blocksMeet(block, wanted))) return true;
  const traffic = trafficSet({
    addresses: outlineOf(wanted.addresses, others),
    services: wanted.services,
  });
  return !sameTraffic(subtractTraffic(traffic, others), traffic);
}

function joinAlike(gains: readonly Gain[]): Gain[] {
  const distinct = new Map<string, AddressSet[]>();
  const representative = ({ pool, except }: Gain): string => {
    const key = `${pool.length} ${pool[0]} ${except}`;
    const known = distinct.get(key) ?? [];
    distinct.set(key, known);
    const index = known.findIndex((each) => sameEdges(each, pool));
    return `${key} ${index >= 0 ? index : known.push(pool) - 1}`;
  };
  return [...groupBy(gains, representative).values()].map((same) => ({
    ...same[0],
    services: uniteEdges(same.map(({ services }) => services)),
  }));
}

function byService(traffic: TrafficSet): TrafficBlock[] {
  const blocks = blocksOf(traffic);
  if (blocks.length < 2) return blocks;

  const edges = blocks.flatMap(({ services }, index) => services.map((at) => ({ at, index })));
  const stops = [...groupBy(edges, ({ at }) => at)].sort(([a], [b]) => a - b);
  const holders = new Set<number>();
  const servicesByHolders = new Map<string, number[]>();
  stops.forEach(([at, flips], stop) => {
    for (const { index } of flips) if (!holders.delete(index)) holders.add(index);
    const end = stops[stop + 1]?.[0];
    if (holders.size === 0 || end === undefined) return;
    const key = [...holders].sort((a, b) => a - b).join();
    const services = servicesByHolders.get(key) ?? [];
    services.push(at, end);
    servicesByHolders.set(key, services);
  });
  return [...servicesByHolders].map(([key, services]): TrafficBlock => {
    const parts = key.split(',').map((index) => blocks[Number(index)]?.addresses ?? []);
    return { services: services as ServiceSet, addresses: uniteEdges(parts) };
  });
}

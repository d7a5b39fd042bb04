import { type Filter, remoteAddresses } from '../filter';
import type { Rule } from '../rule';
import { addressPoint } from '../sets/address-set';
import { countUpTo, holdsPoint } from '../sets/edges';
import { type Service, servicesOnPorts } from '../sets/service-set';
import { type Packet, portOf } from './packet';

export const DIFFERENCES = ['family', 'remote', 'protocol', 'port', 'icmp'] as const;
export type Difference = (typeof DIFFERENCES)[number];

export interface Comparison {
  readonly rule: Rule;
  /** Empty when the rule admits the packet. */
  readonly differences: readonly Difference[];
}

const MISSES_SHOWN = 3;

/** Holds the packet against each rule of its direction. */
export function compareRules(filter: Filter, packet: Packet): Comparison[] {
  return filter.rules
    .filter((rule) => rule.direction === packet.direction)
    .map((rule) => ({
      rule,
      differences: [
        ...addressDifferences(rule, packet, filter.addresses),
        ...serviceDifferences(rule, packet.service),
      ],
    }));
}

/**
 * The fewest differences first, then the closest ports. How near an address is plays no part: the
 * order would give away the members of a group that the reader may not see.
 */
export function nearestMisses(misses: readonly Comparison[], { service }: Packet): Comparison[] {
  const isRelated = ({ differences }: Comparison): boolean =>
    differences.length === 1 || (differences.length === 2 && !differences.includes('protocol'));
  return misses
    .filter(isRelated)
    .map((miss) => ({ miss, distance: distanceOf(miss.rule, service) }))
    .sort(
      (a, b) => a.miss.differences.length - b.miss.differences.length || a.distance - b.distance,
    )
    .slice(0, MISSES_SHOWN)
    .map(({ miss }) => miss);
}

function addressDifferences(
  rule: Rule,
  { remote }: Packet,
  addresses: Filter['addresses'],
): Difference[] {
  const holdsRemote = holdsPoint(
    remoteAddresses(rule.remote, remote.family, addresses),
    addressPoint(remote),
  );
  // A prefix has its own family, so that would be the same difference twice.
  const isOtherFamily = rule.family !== remote.family && rule.remote.kind !== 'prefix';
  return [
    ...(isOtherFamily ? (['family'] as const) : []),
    ...(holdsRemote ? [] : (['remote'] as const)),
  ];
}

function serviceDifferences(rule: Rule, service: Service): Difference[] {
  const { protocol, selector } = rule;
  if (protocol !== null && protocol !== service.protocol) return ['protocol'];
  if (selector.kind === 'all') return [];
  if (selector.kind === 'ports') return distanceOf(rule, service) === 0 ? [] : ['port'];
  const isSame =
    'type' in service &&
    service.type === selector.type &&
    service.code === (selector.code ?? service.code);
  return isSame ? [] : ['icmp'];
}

/** How many ports lie between the packet's and the rule's. Another protocol is farther than any. */
function distanceOf({ protocol, selector }: Rule, service: Service): number {
  const farthest = 65_536;
  if (protocol !== null && protocol !== service.protocol) return farthest;
  if (selector.kind !== 'ports') return 0;
  const port = portOf(service) ?? 0;
  const edges = servicesOnPorts(selector.ports, 0);
  if (holdsPoint(edges, port)) return 0;
  const passed = countUpTo(edges, port);
  return Math.min(
    port + 1 - (edges[passed - 1] ?? -Infinity),
    (edges[passed] ?? Infinity) - port,
    farthest,
  );
}

import { passesAny, type RuledBlock } from '@/lib/policy/evaluator';
import { type Address, containsAddress, type Prefix } from '@/lib/policy/prefix';
import { SCTP } from '@/lib/policy/protocol';
import type { Direction } from '@/lib/policy/rule';
import { servicePoint, servicesOf } from '@/lib/policy/sets/service-set';
import { servicesWith, type TrafficSet } from '@/lib/policy/sets/traffic-set';

import { type Connection, reversed } from './conntrack-entry';

export interface AdmittedTraffic extends Readonly<Record<Direction, TrafficSet>> {
  /** The operator rules that are tried first. Kept apart, so that a block list is held once for all ports. */
  readonly above?: Readonly<Record<Direction, readonly RuledBlock[]>>;
}

const ANY_SCTP = servicesOf({ protocol: SCTP, selector: { kind: 'all' } });

export interface PortPolicy {
  addresses: readonly Prefix[];
  admitted: AdmittedTraffic;
}

/**
 * Conntrack does not say which way a connection crossed the port, so its addresses must. Where they
 * cannot, as for what a router forwards, it is forbidden if a direction has lost it since `earlier`.
 */
export function isForbidden(
  tracked: Connection,
  { addresses, admitted }: PortPolicy,
  earlier?: AdmittedTraffic,
): boolean {
  const connection = tracked.isTurned ? reversed(tracked) : tracked;
  const directions = directionsOf(connection, addresses);
  const refusing = directions.filter((direction) => !admits(admitted, direction, connection));
  if (refusing.length === directions.length) return true;
  return earlier !== undefined && refusing.some((each) => admits(earlier, each, connection));
}

/** Both, where the addresses cannot tell. */
export function directionsOf(
  { source, destination }: Connection,
  own: readonly Prefix[],
): Direction[] {
  const closeness = (address: Address): number =>
    Math.max(-1, ...own.filter((each) => containsAddress(each, address)).map((at) => at.length));
  const lead = closeness(source) - closeness(destination);
  if (lead === 0) return ['ingress', 'egress'];
  return [lead > 0 ? 'egress' : 'ingress'];
}

function admits(admitted: AdmittedTraffic, direction: Direction, connection: Connection): boolean {
  const { protocol, icmp, ports } = connection;
  const remote = direction === 'ingress' ? connection.source : connection.destination;
  const point = servicePoint(icmp ? { protocol, ...icmp } : { protocol, port: ports[1] });
  // The userspace datapath keeps one entry for all SCTP between two addresses.
  const asked = protocol === SCTP && ports[1] === 0 ? ANY_SCTP : [point, point + 1];
  const ofGroups = servicesWith(admitted[direction], remote);
  return passesAny(admitted.above?.[direction] ?? [], ofGroups, remote, asked);
}

import { type Address, containsAddress, type Prefix } from '@/lib/policy/prefix';
import { SCTP } from '@/lib/policy/protocol';
import type { Direction } from '@/lib/policy/rule';
import { addressPoint } from '@/lib/policy/sets/address-set';
import { servicesOf } from '@/lib/policy/sets/service-set';
import {
  holdsPacket,
  intersectTraffic,
  isNoTraffic,
  type TrafficSet,
  trafficSet,
} from '@/lib/policy/sets/traffic-set';

import { type Connection, reversed } from './conntrack-entry';

export type AdmittedTraffic = Readonly<Record<Direction, TrafficSet>>;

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
  if (protocol !== SCTP || ports[1] !== 0) {
    const service = icmp ? { protocol, ...icmp } : { protocol, port: ports[1] };
    return holdsPacket(admitted[direction], remote, service);
  }
  // The userspace datapath keeps one entry for all SCTP between two addresses.
  const point = addressPoint(remote);
  const services = servicesOf({ protocol, selector: { kind: 'all' } });
  const anyPort = trafficSet({ addresses: [point, point + 1n], services });
  return !isNoTraffic(intersectTraffic(admitted[direction], anyPort));
}

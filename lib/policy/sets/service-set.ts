import { type PortSet, portSet } from '../port-set';
import { remembered } from '../remembered';
import type { Rule } from '../rule';
import { type Edges, edgesOf, intersectEdges, type Interval, intervalsOf } from './edges';

/**
 * Protocols with their ports or ICMP messages, on one line of numbers. Each protocol has 65,536
 * places: one for each port, or for each ICMP type and code.
 */
export type ServiceSet = Edges<number>;

/** What a rule can tell apart in a packet, besides its address. */
export type Service =
  | { readonly protocol: number; readonly port?: number }
  | { readonly protocol: number; readonly type: number; readonly code: number };

const PLACES = 65_536;
const CODES = 256;

export const ALL_SERVICES: ServiceSet = [0, 256 * PLACES];

export function servicePoint(service: Service): number {
  const place = 'type' in service ? service.type * CODES + service.code : (service.port ?? 0);
  return service.protocol * PLACES + place;
}

export function protocolAt(point: number): number {
  return Math.floor(point / PLACES);
}

/** The same object for the same ports, however many rules name their group. */
export function servicesOf({
  protocol,
  selector,
}: Pick<Rule, 'protocol' | 'selector'>): ServiceSet {
  if (protocol === null) {
    if (selector.kind !== 'all') throw new RangeError('ports and ICMP types need a protocol');
    return ALL_SERVICES;
  }
  const first = protocol * PLACES;
  switch (selector.kind) {
    case 'all':
      return [first, first + PLACES];
    case 'ports':
      return servicesOnPorts(selector.ports, protocol);
    case 'icmp': {
      const start = servicePoint({ protocol, type: selector.type, code: selector.code ?? 0 });
      return [start, start + (selector.code === null ? CODES : 1)];
    }
  }
}

const byProtocol = remembered<PortSet, Map<number, ServiceSet>>(() => new Map());

export function servicesOnPorts(ports: PortSet, protocol: number): ServiceSet {
  const first = protocol * PLACES;
  const build = (): ServiceSet =>
    edgesOf(ports.map(({ min, max }) => [first + min, first + max + 1]));
  const [only] = ports;
  if (only && ports.length === 1) return [first + only.min, first + only.max + 1];
  const known = byProtocol(ports);
  if (!known.has(protocol)) known.set(protocol, build());
  return known.get(protocol) as ServiceSet;
}

/** Leaves out port 0, which a rule without ports admits but nothing can listen on. */
export function portsIn(services: ServiceSet, protocol: number): PortSet {
  const first = protocol * PLACES;
  const ports: Interval<number> = [first + 1, first + PLACES];
  return portSet(
    intervalsOf(intersectEdges(services, ports)).map(([start, end]) => ({
      min: start - first,
      max: end - first - 1,
    })),
  );
}

import { groupBy } from './group-by';
import {
  ALL_PORTS,
  complement,
  countPorts,
  intersect,
  LAST_PORT,
  NO_PORTS,
  type PortSet,
  portSet,
  subtract,
  union,
} from './port-set';
import type { Family } from './prefix';
import { ICMP, icmpOf, ICMPV6, SCTP, TCP, UDP } from './protocol';
import type { Direction } from './rule';
import { type AddressSet, addressSet, wholeFamily } from './sets/address-set';
import { combineEdges, INTERSECTION, meets, subtractEdges, uniteEdges } from './sets/edges';
import { ALL_SERVICES, portsIn, servicePoint, type ServiceSet } from './sets/service-set';
import { blocksOf, intersectTraffic, type TrafficSet, trafficSet } from './sets/traffic-set';

export type ReplyShape =
  | { kind: 'ports'; protocol: number; from: PortSet; to: PortSet }
  | { kind: 'udp-fragments' }
  | { kind: 'icmp'; types: number[] }
  | { kind: 'protocols'; protocols: number[] };

/** Packets of one shape, to or from these remote addresses. */
export interface ReplyPackets {
  family: Family;
  addresses: AddressSet;
  shape: ReplyShape;
}

/** Connections that an interface may no longer have. */
export interface Closing {
  /** Of their first packet. */
  direction: Direction;
  closed: TrafficSet;
  /** What its rules admit the other way, which is the way that the replies go. */
  opposite: TrafficSet;
  /** Its rules are stateless, so a reply that they admit is allowed. */
  isStateless?: true;
  /** The peers that lost UDP and have none left either way. A fragment shows no ports, so only theirs can be told for replies. */
  withoutUdp?: AddressSet;
}

const FAMILIES: readonly Family[] = [4, 6];
const PORT_PROTOCOLS = [TCP, UDP, SCTP];
const PORTLESS = Array.from({ length: 256 }, (_, protocol) => protocol).filter(
  (protocol) => ![...PORT_PROTOCOLS, ICMP, ICMPV6].includes(protocol),
);

/** The ICMP requests that conntrack follows, and their replies. */
export const ICMP_REPLIES: Record<Family, [request: number, reply: number][]> = {
  4: [
    [8, 0],
    [13, 14],
    [15, 16],
    [17, 18],
  ],
  6: [
    [128, 129],
    [139, 140],
  ],
};

/** Where Linux, Windows and macOS pick a client's port. */
const EPHEMERAL = portSet([{ min: 32_768, max: LAST_PORT }]);
/** Where NAT gateways and some other systems pick one too. */
const REGISTERED = portSet([{ min: 1024, max: 32_767 }]);
/** So many ports were listed for some services. More stand for "any". */
const LISTED_PORTS = 2048;
/** A client that picks its port at random hardly ever lands on one of so few. */
const FEW_PORTS = 64;

/** A guest's own DHCP exchange needs no rule, so its packets are never taken for replies. */
const DHCP_SOURCES: Record<Direction, PortSet> = {
  ingress: portSet([68, 546].map((port) => ({ min: port, max: port }))),
  egress: portSet([67, 547].map((port) => ({ min: port, max: port }))),
};

/**
 * The packets that answer closed connections, told by their headers alone. A packet that the opposite
 * rules admit might open a connection of its own: it counts only if it goes from a service's port to
 * a client's.
 */
export function replyPackets(closing: Closing): ReplyPackets[] {
  const { closed, opposite, withoutUdp = [] } = closing;
  const all: ReplyPackets[] = blocksOf(closed).flatMap(({ addresses, services }) =>
    FAMILIES.flatMap((family) =>
      partition(inFamily(addresses, family), opposite).flatMap((part) =>
        shapesOf(closing, family, services, part.services).map((shape) => ({
          family,
          addresses: part.addresses,
          shape,
        })),
      ),
    ),
  );
  for (const family of FAMILIES) {
    const addresses = inFamily(withoutUdp, family);
    if (addresses.length > 0) all.push({ family, addresses, shape: { kind: 'udp-fragments' } });
  }
  const alike = groupBy(all, ({ family, shape }) => JSON.stringify([family, shape]));
  return [...alike.values()].map((same) => ({
    ...same[0],
    addresses: uniteEdges(same.map(({ addresses }) => addresses)),
  }));
}

function inFamily(addresses: AddressSet, family: Family): AddressSet {
  return combineEdges(addresses, addressSet([wholeFamily(family)]), INTERSECTION);
}

/** Splits the addresses by the services that the set holds for them. */
function partition(
  addresses: AddressSet,
  set: TrafficSet,
): { addresses: AddressSet; services: ServiceSet }[] {
  const held = blocksOf(intersectTraffic(set, trafficSet({ addresses, services: ALL_SERVICES })));
  const rest = subtractEdges(addresses, uniteEdges(held.map((block) => block.addresses)));
  return rest.length > 0 ? [...held, { addresses: rest, services: [] }] : held;
}

function shapesOf(
  { direction, isStateless }: Closing,
  family: Family,
  closed: ServiceSet,
  opposite: ServiceSet,
): ReplyShape[] {
  const withPorts = PORT_PROTOCOLS.flatMap((protocol) => {
    const spared = protocol === UDP ? DHCP_SOURCES[direction] : NO_PORTS;
    const from = subtract(portsIn(closed, protocol), spared);
    return portShapes(protocol, from, portsIn(opposite, protocol), isStateless);
  });
  const icmp = (type: number): number => servicePoint({ protocol: icmpOf(family), type, code: 0 });
  const hasType = (services: ServiceSet, type: number): boolean =>
    meets([icmp(type), icmp(type) + 1], services);
  const types = ICMP_REPLIES[family].flatMap(([request, reply]) =>
    hasType(closed, request) && !(isStateless && hasType(opposite, reply)) ? reply : [],
  );
  const holds = (services: ServiceSet, protocol: number): boolean =>
    meets([servicePoint({ protocol }), servicePoint({ protocol: protocol + 1 })], services);
  const protocols = PORTLESS.filter((each) => holds(closed, each) && !holds(opposite, each));
  return [
    ...withPorts,
    ...(types.length > 0 ? [{ kind: 'icmp', types } as const] : []),
    ...(protocols.length > 0 ? [{ kind: 'protocols', protocols } as const] : []),
  ];
}

/** The ports that count as a client's, for the closed ports below the ephemeral ones and for those among them. */
function clientPorts(protocol: number, closed: PortSet): [ofLow: PortSet, ofHigh: PortSet] {
  // A UDP server streams without end, to a client that often has its own port. Its cut is soon over.
  if (protocol === UDP && countPorts(closed) <= LISTED_PORTS) {
    return [ALL_PORTS, EPHEMERAL];
  }
  const ofNat = countPorts(closed) <= FEW_PORTS ? subtract(REGISTERED, closed) : NO_PORTS;
  // When most ephemeral ports were closed, a guest's own connections come from them as well.
  const areMost = countPorts(intersect(closed, EPHEMERAL)) > LISTED_PORTS;
  return [union(ofNat, EPHEMERAL), areMost ? NO_PORTS : subtract(EPHEMERAL, closed)];
}

function portShapes(
  protocol: number,
  closed: PortSet,
  opposite: PortSet,
  isStateless = false,
): ReplyShape[] {
  const [low, high] = [subtract(closed, EPHEMERAL), intersect(closed, EPHEMERAL)];
  const [ofLow, ofHigh] = clientPorts(protocol, closed);
  const mayGuess = !isStateless && countPorts(opposite) > LISTED_PORTS;
  const targets = (clients: PortSet): PortSet =>
    union(complement(opposite), mayGuess ? clients : NO_PORTS);
  const [toLow, toHigh] = [targets(ofLow), targets(ofHigh)];
  const pairs: [from: PortSet, to: PortSet][] =
    countPorts(toLow) === countPorts(toHigh)
      ? [[closed, toLow]]
      : [
          [low, toLow],
          [high, toHigh],
        ];
  return pairs.flatMap(([from, to]) =>
    from.length > 0 && to.length > 0 ? { kind: 'ports', protocol, from, to } : [],
  );
}

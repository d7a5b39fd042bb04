import { protocolLabel } from '../describe-rule';
import { ALL_PORTS } from '../port-set';
import { type Address, formatAddress, storedPrefix } from '../prefix';
import { icmpOf, portProtocol, TCP, UDP } from '../protocol';
import type { Direction } from '../rule';
import { addressAt, addressPoint, type AddressSet } from '../sets/address-set';
import { earlier, holdsPoint, intersectEdges, uniteEdges } from '../sets/edges';
import { type Service, servicePoint, servicesOnPorts, type ServiceSet } from '../sets/service-set';
import type { TrafficBlock } from '../sets/traffic-set';
import { isStandIn } from '../stand-ins';

/** One packet that stands for a set. */
export interface Witness {
  readonly remote: Address;
  readonly service: Service;
}

/** Reserved for documentation, so they are nobody's. */
const EXAMPLES: readonly Address[] = ['203.0.113.10', '2001:db8::10'].map(storedPrefix);
const SSH = { protocol: TCP, port: 22 };
const PLACES = servicePoint({ protocol: 1 });
const CODES = 256;

/** Prefers an example address, then the lowest, and a familiar service. Undefined for no traffic. */
export function witnessOf(blocks: readonly TrafficBlock[]): Witness | undefined {
  const holding = (remote: Address) =>
    blocks.filter(({ addresses }) => holdsPoint(addresses, addressPoint(remote)));
  const lowest = blocks.reduce<bigint | undefined>(
    (least, { addresses }) => earlier(least, addresses[0]),
    undefined,
  );
  if (lowest === undefined) return undefined;
  const remote = EXAMPLES.find((example) => holding(example).length > 0) ?? addressAt(lowest);
  return {
    remote,
    service: serviceIn(uniteEdges(holding(remote).map(({ services }) => services)), remote),
  };
}

/** As in "TCP 22 from 203.0.113.10". It never shows where the `concealed` addresses start or end. */
export function describeWitness(
  { remote, service }: Witness,
  direction: Direction,
  concealed: AddressSet | 'all',
): string {
  const point = addressPoint(remote);
  const isTelling =
    concealed === 'all' ||
    isStandIn(remote) ||
    (!EXAMPLES.includes(remote) && [point, point - 1n].some((at) => holdsPoint(concealed, at)));
  const far = isTelling ? 'an address that is not shown' : formatAddress(remote);
  return `${serviceText(service)} ${direction === 'ingress' ? 'from' : 'to'} ${far}`;
}

function serviceIn(services: ServiceSet, { family }: Address): Service {
  if (holdsPoint(services, servicePoint(SSH))) return SSH;
  for (const protocol of [TCP, UDP]) {
    const [first] = intersectEdges(services, servicesOnPorts(ALL_PORTS, protocol));
    if (first !== undefined) return { protocol, port: first % PLACES };
  }
  const [point = 0] = services;
  const [protocol, place] = [Math.floor(point / PLACES), point % PLACES];
  if (protocol === icmpOf(family)) {
    return { protocol, type: Math.floor(place / CODES), code: place % CODES };
  }
  return { protocol, port: place };
}

function serviceText(service: Service): string {
  const label = protocolLabel(service.protocol);
  if ('type' in service) return `${label} type ${service.type} code ${service.code}`;
  return portProtocol(service.protocol) ? `${label} ${service.port}` : label;
}

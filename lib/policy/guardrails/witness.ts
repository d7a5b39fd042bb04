import { protocolLabel } from '../describe-rule';
import { type Address, formatAddress, storedPrefix } from '../prefix';
import { icmpOf, portProtocol, TCP, UDP } from '../protocol';
import type { Direction } from '../rule';
import { addressPoint, type AddressSet, prefixesOf } from '../sets/address-set';
import { holdsPoint } from '../sets/edges';
import { portsIn, type Service, servicePoint, type ServiceSet } from '../sets/service-set';
import { blocksOf, type TrafficSet } from '../sets/traffic-set';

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

/** Prefers an example address and a familiar service. Undefined for the empty set. */
export function witnessOf(traffic: TrafficSet): Witness | undefined {
  const blocks = blocksOf(traffic);
  for (const remote of EXAMPLES) {
    const block = blocks.find(({ addresses }) => holdsPoint(addresses, addressPoint(remote)));
    if (block) return { remote, service: serviceIn(block.services, remote) };
  }
  const [first] = blocks;
  const [remote] = prefixesOf(first?.addresses.slice(0, 2) ?? []);
  return first && remote && { remote, service: serviceIn(first.services, remote) };
}

/** As in "TCP 22 from 203.0.113.10". It never shows where the `concealed` addresses start or end. */
export function describeWitness(
  { remote, service }: Witness,
  direction: Direction,
  concealed: AddressSet,
): string {
  const point = addressPoint(remote);
  const isTelling =
    !EXAMPLES.includes(remote) && [point, point - 1n].some((at) => holdsPoint(concealed, at));
  const far = isTelling ? 'an address that is not shown' : formatAddress(remote);
  return `${serviceText(service)} ${direction === 'ingress' ? 'from' : 'to'} ${far}`;
}

function serviceIn(services: ServiceSet, { family }: Address): Service {
  if (holdsPoint(services, servicePoint(SSH))) return SSH;
  for (const protocol of [TCP, UDP]) {
    const [range] = portsIn(services, protocol);
    if (range) return { protocol, port: range.min };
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

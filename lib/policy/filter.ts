import type { Family, Prefix } from './prefix';
import { remembered } from './remembered';
import type { Direction, Remote, Rule } from './rule';
import { type AddressSet, addressSet, wholeFamily } from './sets/address-set';
import { ALL_SERVICES, servicesOf } from './sets/service-set';
import { type TrafficBlock, type TrafficSet, trafficSet, unionTraffic } from './sets/traffic-set';

/** All that decides what an interface, or any member of one group, admits. */
export interface Filter {
  readonly rules: readonly Rule[];
  /** Off, nothing is filtered and the rules do not count. */
  readonly portSecurity: boolean;
  /** The addresses of each security group and address group that a rule names, by its id. */
  readonly addresses: ReadonlyMap<string, readonly Prefix[]>;
}

const EVERY_ADDRESS: readonly Prefix[] = [wholeFamily(4), wholeFamily(6)];

export const ALL_TRAFFIC: TrafficSet = trafficSet({
  addresses: addressSet(EVERY_ADDRESS),
  services: ALL_SERVICES,
});

const setsByFamily = remembered((prefixes: readonly Prefix[]) => ({
  4: addressSet(prefixes.filter(({ family }) => family === 4)),
  6: addressSet(prefixes.filter(({ family }) => family === 6)),
}));

export function remotePrefixes(
  remote: Remote,
  family: Family,
  addresses: Filter['addresses'],
): readonly Prefix[] {
  return prefixesBehind(remote, addresses).filter((prefix) => prefix.family === family);
}

/** The same object for the same list, so that a large group is sorted once. */
export function remoteAddresses(
  remote: Remote,
  family: Family,
  addresses: Filter['addresses'],
): AddressSet {
  if (remote.kind === 'prefix') return addressSet(remotePrefixes(remote, family, addresses));
  return setsByFamily(prefixesBehind(remote, addresses))[family];
}

/** Throws for a group that was not loaded: taking it as empty would show open ports as closed. */
function prefixesBehind(remote: Remote, addresses: Filter['addresses']): readonly Prefix[] {
  if (remote.kind === 'anywhere') return EVERY_ADDRESS;
  const prefixes = remote.kind === 'prefix' ? [remote.prefix] : addresses.get(remote.id);
  if (!prefixes) throw new RangeError(`the addresses of a remote ${remote.kind} were not given`);
  return prefixes;
}

export function ruleBlock(rule: Rule, addresses: Filter['addresses']): TrafficBlock {
  return {
    addresses: remoteAddresses(rule.remote, rule.family, addresses),
    services: servicesOf(rule),
  };
}

export function ruleTraffic(rule: Rule, addresses: Filter['addresses']): TrafficSet {
  return trafficSet(ruleBlock(rule, addresses));
}

/** The packets that the rules admit. Replies that a stateful group lets back are not among them. */
export function admittedTraffic(filter: Filter, direction: Direction): TrafficSet {
  if (!filter.portSecurity) return ALL_TRAFFIC;
  return unionTraffic(
    filter.rules
      .filter((rule) => rule.direction === direction)
      .map((rule) => ruleTraffic(rule, filter.addresses)),
  );
}

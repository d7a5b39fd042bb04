import type { Family, Prefix } from './prefix';
import type { Direction, Remote, Rule } from './rule';
import { addressSet, wholeFamily } from './sets/address-set';
import { ALL_SERVICES, servicesOf } from './sets/service-set';
import { type TrafficSet, trafficSet, unionTraffic } from './sets/traffic-set';

/** All that decides what an interface, or any member of one group, admits. */
export interface Filter {
  readonly rules: readonly Rule[];
  /** Off, nothing is filtered and the rules do not count. */
  readonly portSecurity: boolean;
  /** The addresses of each security group and address group that a rule names, by its id. */
  readonly addresses: ReadonlyMap<string, readonly Prefix[]>;
}

export const ALL_TRAFFIC: TrafficSet = trafficSet({
  addresses: addressSet([wholeFamily(4), wholeFamily(6)]),
  services: ALL_SERVICES,
});

/** Throws for a group that was not loaded: taking it as empty would show open ports as closed. */
export function remotePrefixes(
  remote: Remote,
  family: Family,
  addresses: Filter['addresses'],
): readonly Prefix[] {
  if (remote.kind === 'anywhere') return [wholeFamily(family)];
  const prefixes = remote.kind === 'prefix' ? [remote.prefix] : addresses.get(remote.id);
  if (!prefixes) throw new RangeError(`the addresses of a remote ${remote.kind} were not given`);
  return prefixes.filter((prefix) => prefix.family === family);
}

export function ruleTraffic(rule: Rule, addresses: Filter['addresses']): TrafficSet {
  return trafficSet({
    addresses: addressSet(remotePrefixes(rule.remote, rule.family, addresses)),
    services: servicesOf(rule),
  });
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

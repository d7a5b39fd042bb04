import type { Family, Prefix } from './prefix';
import { remembered } from './remembered';
import type { OperatorRule, Remote, Rule } from './rule';
import { type AddressSet, addressSet, wholeFamily } from './sets/address-set';
import { ALL_SERVICES, servicesOf } from './sets/service-set';
import { type TrafficBlock, type TrafficSet, trafficSet } from './sets/traffic-set';

/** All that decides what an interface, or any member of one group, admits. */
export interface Filter {
  /** In the order in which they are tried, before `rules`. */
  readonly operatorRules?: readonly OperatorRule[];
  /** Of its security groups, in no order. */
  readonly rules: readonly Rule[];
  /** Off, `rules` do not count, and all passes that no operator rule denies. */
  readonly portSecurity: boolean;
  /** The addresses of each security group and address group that a rule names, by its id. Only stand-ins redefine `anywhere`. */
  readonly addresses: ReadonlyMap<string, readonly Prefix[]>;
}

const EVERY_ADDRESS: readonly Prefix[] = [wholeFamily(4), wholeFamily(6)];

export const ALL_TRAFFIC: TrafficSet = trafficSet({
  addresses: addressSet(EVERY_ADDRESS),
  services: ALL_SERVICES,
});

const setOfPrefix = remembered((prefix: Prefix) => addressSet([prefix]));
export const setsByFamily = remembered((prefixes: readonly Prefix[]) => ({
  4: addressSet(prefixes.filter(({ family }) => family === 4)),
  6: addressSet(prefixes.filter(({ family }) => family === 6)),
}));

/** As if each of these groups held every address. */
export function widened(
  addresses: Filter['addresses'],
  ids: Iterable<string>,
): Filter['addresses'] {
  return new Map([...addresses, ...[...ids].map((id) => [id, EVERY_ADDRESS] as const)]);
}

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
  if (remote.kind === 'prefix')
    return remote.prefix.family === family ? setOfPrefix(remote.prefix) : [];
  return setsByFamily(prefixesBehind(remote, addresses))[family];
}

/** Throws for a group that was not loaded: taking it as empty would show open ports as closed. */
function prefixesBehind(remote: Remote, addresses: Filter['addresses']): readonly Prefix[] {
  if (remote.kind === 'anywhere') return addresses.get(remote.kind) ?? EVERY_ADDRESS;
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

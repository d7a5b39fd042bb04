import { type Prefix, storedPrefix } from '@/lib/policy/prefix';
import { addressSet, prefixesOf } from '@/lib/policy/sets/address-set';

import type { Change } from '../context';
import type { Interface } from '../interfaces/schema';
import { type NetChange, netChanges, statesOf } from './changed';

/** The groups that may have gained or lost an address by this change. */
export function groupsWithOtherAddresses(change: NetChange<Interface>): string[] {
  const states = statesOf(change);
  const [first, second] = states.map((port) => [port.security_groups, addressesOf(port)].join());
  return first === second ? [] : states.flatMap((port) => port.security_groups);
}

/** The security groups and address groups whose addresses may have changed. */
export function changedRemotes(changes: readonly Change[]): Set<string> {
  return new Set([
    ...netChanges(changes, 'address_group').map(({ id }) => id),
    ...netChanges(changes, 'interface').flatMap(groupsWithOtherAddresses),
  ]);
}

/** Holds every address that one of those gained or lost. */
export function movedAddresses(changes: readonly Change[]): Prefix[] {
  const ofMembers = netChanges(changes, 'interface').flatMap(statesOf).flatMap(addressesOf);
  const ofLists = netChanges(changes, 'address_group').flatMap(({ before, after }) => {
    const [was, is] = [new Set(before?.addresses), new Set(after?.addresses)];
    return [...was, ...is].filter((address) => was.has(address) !== is.has(address));
  });
  return prefixesOf(addressSet([...ofMembers, ...ofLists].map(storedPrefix)));
}

export function addressesOf(port: Interface): string[] {
  return [...port.fixed_ips, ...port.allowed_address_pairs].map((each) => each.ip_address);
}

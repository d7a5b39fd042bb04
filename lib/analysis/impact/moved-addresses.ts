import { isDeepStrictEqual } from 'node:util';

import { type Change, netChanges, statesOf } from '@/lib/model/change';
import type { Transition } from '@/lib/model/kinds/descriptor';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { storedPrefix } from '@/lib/policy/prefix';
import { addressSet } from '@/lib/policy/sets/address-set';
import { holdsAll } from '@/lib/policy/sets/edges';

/** The groups that may have gained or lost an address by this change. */
export function groupsWithOtherAddresses(change: Transition<Interface>): string[] {
  const states = statesOf(change);
  const [first, second] = states.map((port) => [port.security_groups, sourcesOf(port)].join());
  return first === second ? [] : states.flatMap((port) => port.security_groups);
}

/** The security groups and address groups whose addresses may have changed. */
export function changedRemotes(changes: readonly Change[]): Set<string> {
  return new Set([
    ...netChanges(changes, 'address_group').map(({ id }) => id),
    ...netChanges(changes, 'interface').flatMap(groupsWithOtherAddresses),
  ]);
}

/** Those that it gives to its groups, where rules name them as a remote. */
export function sourcesOf(port: Interface): string[] {
  return port.quarantine ? [] : addressesOf(port);
}

function addressesOf(port: Interface): string[] {
  return [...port.fixed_ips, ...port.allowed_address_pairs].map((each) => each.ip_address);
}

export function changesQuarantine(changes: readonly Change[]): boolean {
  return netChanges(changes, 'interface').some(
    ({ before, after }) => after && !isDeepStrictEqual(before?.quarantine, after.quarantine),
  );
}

export function losesAddress({ before, after }: Transition<Interface>): boolean {
  if (!before || !after?.port_security_enabled) return false;
  const [had, has] = [before, after].map((port) => addressSet(addressesOf(port).map(storedPrefix)));
  return before.mac_address !== after.mac_address || !holdsAll(has ?? [], had ?? []);
}

import { type ObjectKey, objectKey } from '@/lib/compile/object-key';

import type { Interface } from '../schemas/interfaces';
import type { Network } from '../schemas/networks';
import type { Subnet } from '../schemas/subnets';
import { type KindDescriptor, lastState, type Transition } from './descriptor';

export const networkInterface = {
  noun: 'interface',
  audience: 'project',
  parent: null,
  references: {
    network_id: true,
    security_groups: true,
    device_id: false,
    'binding:host_id': false,
  },
  keys: (change) => [objectKey('interface', change.id), ...memberSetsOf(change)],
  // Once it is deleted, its network waits for the switch that it has left.
  awaited: (change) =>
    change.after
      ? { kind: 'interface', id: change.id }
      : { kind: 'network', id: lastState(change).network_id },
  resource: {
    table: 'interfaces',
    model: (db) => db.interface,
    quota: { name: 'port', limit: 5000, isManageable: true },
    hasName: true,
    hasTags: true,
    isShareable: false,
  },
} as const satisfies KindDescriptor<Interface>;

export const network = {
  noun: 'network',
  audience: 'project',
  parent: null,
  references: { 'provider:segmentation_id': false },
  keys: ({ id }) => [objectKey('network', id)],
  awaited: () => null,
  resource: {
    table: 'networks',
    model: (db) => db.network,
    quota: { name: 'network', limit: 100, isManageable: false },
    hasName: true,
    hasTags: true,
    isShareable: true,
  },
} as const satisfies KindDescriptor<Network>;

export const subnet = {
  noun: 'subnet',
  audience: 'project',
  parent: 'network_id',
  references: { network_id: true, subnetpool_id: false },
  keys: (change) => [objectKey('network', lastState(change).network_id)],
  awaited: () => null,
  resource: {
    table: 'subnets',
    model: (db) => db.subnet,
    quota: { name: 'subnet', limit: 100, isManageable: false },
    hasName: true,
    hasTags: true,
    isShareable: false,
  },
} as const satisfies KindDescriptor<Subnet>;

export const instance = {
  noun: 'instance data of interface',
  audience: 'project',
  parent: null,
  references: {},
  keys: ({ id }) => [objectKey('interface', id)],
  awaited: ({ id }) => ({ kind: 'interface', id }),
  resource: null,
} as const satisfies KindDescriptor<object>;

/** The groups that an interface's change gives addresses to, or takes them from. */
function memberSetsOf({ before, after }: Transition<Interface>): ObjectKey[] {
  const addressesOf = (port?: Interface): string =>
    JSON.stringify([port?.fixed_ips, port?.allowed_address_pairs, !port?.quarantine]);
  const hasMoved = addressesOf(before) !== addressesOf(after);
  const [left, joined] = [before?.security_groups ?? [], after?.security_groups ?? []];
  return [...left, ...joined]
    .filter((id) => hasMoved || left.includes(id) !== joined.includes(id))
    .map((id) => objectKey('member_set', id));
}

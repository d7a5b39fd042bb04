import { denialReason } from '@/lib/auth/permissions';
import { describeSegment } from '@/lib/binding/model';
import { authorize } from '@/lib/model/access';
import type { Read, Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { VLAN_IDS } from '@/lib/model/schemas/binding';
import { type Network, type NewNetwork, PROVIDER } from '@/lib/model/schemas/networks';

import { physnetLock, type SegmentColumns, segmentOf } from './segments';

/** How a network is carried is for operators alone, so it is no part of what projects are told. */
export async function withProviders(read: Read, networks: Network[]): Promise<Network[]> {
  if (denialReason(read.actor, 'hosts:manage')) return networks;
  const where = { id: { in: networks.map(({ id }) => id) } };
  const rows = await read.db.network.findMany({ where });
  const segments = new Map(rows.map((row) => [row.id, segmentOf(row)]));
  return networks.map((network) => {
    const { type, physnet, id } = segments.get(network.id) ?? {};
    return { ...network, [PROVIDER.type]: type, [PROVIDER.physnet]: physnet, [PROVIDER.id]: id };
  });
}

export async function withProvider(read: Read, network: Network): Promise<Network> {
  const [shown = network] = await withProviders(read, [network]);
  return shown;
}

/** The segment that a new network asks for. By default it is a tunnel whose key OVN picks. */
export async function claimSegment(
  write: Write,
  given: NewNetwork,
): Promise<SegmentColumns | undefined> {
  if (Object.values(PROVIDER).every((field) => (given[field] ?? null) === null)) return undefined;
  authorize(write, 'hosts:manage');
  const segment = readSegment(given);
  const { network_type, physical_network, segmentation_id } = segment;
  if (network_type !== 'flat' && segmentation_id === null) return segment;

  await write.lock(physnetLock(physical_network));
  const asDynamic = { physical_network, segmentation_id: segmentation_id ?? 0 };
  const isTaken =
    (await write.db.network.count({ where: segment })) > 0 ||
    (await write.db.dynamicSegment.count({ where: asDynamic })) > 0;
  if (!isTaken) return segment;
  const message = `The segment ${describeSegment(segmentOf(segment))} is in use.`;
  if (network_type === 'flat') throw fieldError('FlatNetworkInUse', PROVIDER.physnet, message);
  throw fieldError(network_type === 'vlan' ? 'VlanIdInUse' : 'TunnelIdInUse', PROVIDER.id, message);
}

function readSegment(given: NewNetwork): SegmentColumns {
  const invalid = (field: string, problem: string): Error =>
    fieldError('InvalidInput', field, `Invalid input for ${field}: ${problem}.`);
  const type = given[PROVIDER.type];
  const physnet = given[PROVIDER.physnet] ?? '';
  const id = given[PROVIDER.id] ?? null;
  if (!type) throw invalid(PROVIDER.type, 'is required with the other provider attributes');

  const isPhysical = type === 'flat' || type === 'vlan';
  if (isPhysical && !physnet) throw invalid(PROVIDER.physnet, `a ${type} network needs one`);
  if (!isPhysical && physnet) throw invalid(PROVIDER.physnet, `a ${type} network has none`);
  if (type === 'flat' && id !== null) throw invalid(PROVIDER.id, 'a flat network has none');
  if (type === 'vlan' && (id === null || id > VLAN_IDS.max)) {
    throw invalid(PROVIDER.id, `a vlan network needs one from ${VLAN_IDS.min} to ${VLAN_IDS.max}`);
  }
  // Its guests' own tags would reach the wire, and with it every VLAN network there.
  if (type === 'flat' && given.vlan_transparent) {
    throw invalid('vlan_transparent', 'a flat network cannot be VLAN-transparent');
  }
  return { network_type: type, physical_network: physnet, segmentation_id: id };
}

import {
  authorize,
  byId,
  EVERYONE,
  namedProject,
  notFound,
  openForChange,
  openProject,
  usableBy,
} from '@/lib/model/access';
import { announceCreate, announceDelete, announceUpdate } from '@/lib/model/announce';
import type { Target, Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import {
  DEFAULT_MTU,
  type Network,
  networkCreate,
  networkUpdate,
} from '@/lib/model/schemas/networks';
import { SHARE_ACTION } from '@/lib/model/schemas/shares';
import { newRow, nextRevision } from '@/lib/model/schemas/standard';
import { validate } from '@/lib/model/validate';

import { asUsers, refuseIfUsed, USER_COLUMNS } from '../common/in-use';
import { enforceQuota } from '../common/quotas';
import { createShare, deleteShare } from '../shares/write';
import { presentSubnet } from './present-subnet';
import { claimSegment } from './provider';
import { getNetwork } from './read';

type NetworkInUse = Pick<Network, 'id' | 'project_id' | 'port_security_enabled'>;

export async function createNetwork(write: Write, input: unknown): Promise<Network> {
  const given = validate(networkCreate, input);
  const row = newRow(await openProject(write, given), given);
  const {
    name,
    admin_state_up,
    port_security_enabled,
    vlan_transparent,
    mtu = DEFAULT_MTU,
  } = given;
  const segment = await claimSegment(write, given);
  await write.db.network.createMany({
    data: {
      ...row,
      ...segment,
      name,
      admin_state_up,
      port_security_enabled,
      vlan_transparent,
      mtu,
    },
  });
  await enforceQuota(write, row.project_id, 'network');
  const created = announceCreate(write, 'network', await getNetwork(write, row.id));
  return setShared(write, created, given.shared);
}

export async function updateNetwork(
  write: Write,
  target: Target,
  input: unknown,
): Promise<Network> {
  const before = await openForChange(write, target, getNetwork);
  const { name, description, admin_state_up, port_security_enabled, mtu, shared } = validate(
    networkUpdate,
    input,
  );
  await write.db.network.updateMany({
    where: { id: before.id },
    data: { name, description, admin_state_up, port_security_enabled, mtu, ...nextRevision() },
  });
  const updated = announceUpdate(write, 'network', before, await getNetwork(write, before.id));
  return setShared(write, updated, shared);
}

/** `shared` stands for a share with every project. */
async function setShared(write: Write, network: Network, isShared?: boolean): Promise<Network> {
  if (isShared === undefined) return network;
  const place = { object_id: network.id, target_project: EVERYONE };
  const share = await write.db.networkShare.findFirst({ where: place });
  if (isShared === (share !== null)) return network;
  authorize(write, 'share:everyone');
  if (share) await deleteShare(write, share);
  else await createShare(write, { ...place, object_type: 'network', action: SHARE_ACTION });
  return getNetwork(write, network.id);
}

/** Its subnets go with it. */
export async function deleteNetwork(write: Write, target: Target): Promise<void> {
  const before = await openForChange(write, target, getNetwork);
  const interfaces = await write.db.interface.findMany({
    where: { network_id: before.id },
    select: USER_COLUMNS,
  });
  refuseIfUsed(write, asUsers('interface', interfaces), {
    code: 'NetworkInUse',
    subject: `Network ${before.name || before.id}`,
    remedy: 'Delete its interfaces first.',
  });
  const clusters = await write.db.cluster.findMany({
    where: { network_id: before.id },
    select: USER_COLUMNS,
  });
  refuseIfUsed(write, asUsers('cluster', clusters), {
    code: 'NetworkInUse',
    subject: `Network ${before.name || before.id}`,
    remedy: 'Delete the cluster first.',
  });
  const subnets = await write.db.subnet.findMany({
    where: { network_id: before.id },
    orderBy: { id: 'asc' },
  });
  await write.db.network.delete({ where: { id: before.id } });
  for (const subnet of subnets) announceDelete(write, 'subnet', presentSubnet(subnet));
  announceDelete(write, 'network', before);
}

/**
 * Starts the create of an interface, which belongs to the caller's project if that may use the
 * network, and else to the network's. Both are locked, so the owner cannot unshare it meanwhile.
 */
export async function openNetworkForUse(
  write: Write,
  given: { network_id: string; project_id?: string; tenant_id?: string },
): Promise<{ network: NetworkInUse; projectId: string }> {
  authorize(write, 'policy:write');
  const wanted = namedProject(write, given) ?? write.actor.projectId;
  const { id } = byId(given.network_id);
  const find = async (): Promise<NetworkInUse> => {
    const select = { id: true, project_id: true, port_security_enabled: true } as const;
    const network = await write.db.network.findFirst({ where: { id }, select });
    return network ?? notFound('Network', given.network_id);
  };
  const ownerId = (await find()).project_id;
  if (wanted === ownerId) {
    await write.lock(ownerId);
    return { network: await find(), projectId: ownerId };
  }
  const isUsable = async (): Promise<boolean> =>
    (await write.db.network.count({ where: { id, ...usableBy(wanted) } })) > 0;
  if (await isUsable()) {
    for (const projectId of [wanted, ownerId].sort()) await write.lock(projectId);
    const projectId = await openProject(write, given);
    if (await isUsable()) return { network: await getNetwork(write, id), projectId };
  }
  return { network: await openNetwork(write, given), projectId: ownerId };
}

/** Starts the create of something that belongs to its network's project. */
export async function openNetwork(
  write: Write,
  given: { network_id: string; project_id?: string; tenant_id?: string },
): Promise<Network> {
  const named = namedProject(write, given);
  const network = await openForChange(write, { id: given.network_id }, getNetwork);
  if (named !== undefined && named !== network.project_id) {
    const message = 'The network belongs to another project than the one named.';
    throw fieldError('InvalidInput', 'network_id', message);
  }
  return network;
}

import { openForChange } from '@/lib/model/access';
import { announceCreate, announceDelete, announceUpdate } from '@/lib/model/announce';
import type { Target, Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { newRow, nextRevision } from '@/lib/model/schemas/standard';
import { type Subnet, subnetCreate, subnetUpdate } from '@/lib/model/schemas/subnets';
import { validate } from '@/lib/model/validate';
import { formatPrefix, prefixesOverlap, storedPrefix } from '@/lib/policy/prefix';

import { asUsers, refuseIfUsed, USER_COLUMNS } from '../common/in-use';
import { enforceQuota } from '../common/quotas';
import { presentSubnet } from '../networks/present-subnet';
import { openNetwork } from '../networks/write';
import { readAddressing, readCidr } from './addressing';
import { getSubnet } from './read';

export async function createSubnet(write: Write, input: unknown): Promise<Subnet> {
  const given = validate(subnetCreate, input);
  const network = await openNetwork(write, given);
  const cidr = readCidr(given.cidr, given.ip_version);

  const siblings = await write.db.subnet.findMany({ where: { network_id: network.id } });
  const overlapped = siblings.find((subnet) => prefixesOverlap(storedPrefix(subnet.cidr), cidr));
  if (overlapped) {
    const message = `${formatPrefix(cidr)} overlaps with another subnet of this network, ${overlapped.cidr}.`;
    throw fieldError('InvalidInput', 'cidr', message);
  }
  const row = await write.db.subnet.create({
    data: {
      ...newRow(network.project_id, given),
      ...readAddressing(cidr, given),
      name: given.name,
      network_id: network.id,
      ip_version: cidr.family,
      cidr: formatPrefix(cidr),
    },
  });
  await enforceQuota(write, network.project_id, 'subnet');
  await reviseNetwork(write, network.id);
  return announceCreate(write, 'subnet', presentSubnet(row));
}

export async function updateSubnet(write: Write, target: Target, input: unknown): Promise<Subnet> {
  const before = await openForChange(write, target, getSubnet);
  const given = validate(subnetUpdate, input);
  const addressing = readAddressing(storedPrefix(before.cidr), given, before);
  const row = await write.db.subnet.update({
    where: { id: before.id },
    data: { name: given.name, description: given.description, ...addressing, ...nextRevision() },
  });
  return announceUpdate(write, 'subnet', before, presentSubnet(row));
}

export async function deleteSubnet(write: Write, target: Target): Promise<void> {
  const before = await openForChange(write, target, getSubnet);
  const interfaces = await write.db.interface.findMany({
    where: { fixed_ips: { some: { subnet_id: before.id } } },
    select: USER_COLUMNS,
  });
  refuseIfUsed(write, asUsers('interface', interfaces), {
    code: 'SubnetInUse',
    subject: `Subnet ${before.name || before.cidr}`,
    remedy: 'Delete them, or move their addresses, first.',
  });
  await write.db.subnet.delete({ where: { id: before.id } });
  await reviseNetwork(write, before.network_id);
  announceDelete(write, 'subnet', before);
}

/** A network is shown with its subnets, so its revision rises when they come and go. */
async function reviseNetwork(write: Write, id: string): Promise<void> {
  await write.db.network.updateMany({ where: { id }, data: nextRevision() });
}

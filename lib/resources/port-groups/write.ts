import { insertRows } from '@/lib/db/query';
import { openForChange, openProject } from '@/lib/model/access';
import { announceCreate, announceDelete, announceUpdate } from '@/lib/model/announce';
import type { Target, Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { formatEntry } from '@/lib/model/schemas/port-group-entries';
import {
  portEntries,
  type PortEntry,
  type PortGroup,
  portGroupCreate,
  portGroupUpdate,
} from '@/lib/model/schemas/port-groups';
import { newRow, nextRevision } from '@/lib/model/schemas/standard';
import { checkLimit, firstRepeat, listBriefly, validate } from '@/lib/model/validate';

import { refuseIfRulesName } from '../common/in-use';
import { refuseIfManaged } from '../common/managed';
import { enforceQuota } from '../common/quotas';
import { getPortGroup } from './read';

export async function createPortGroup(write: Write, input: unknown): Promise<PortGroup> {
  const { ports = [], ...given } = validate(portGroupCreate, input);
  checkEntries(write, ports);
  const row = newRow(await openProject(write, given), given);
  await write.db.portGroup.create({
    data: {
      ...row,
      name: given.name,
      managed_by: write.manager,
      ranges: { createMany: { data: ports } },
    },
    select: { id: true },
  });
  await enforceQuota(write, row.project_id, 'port_group');
  return announceCreate(write, 'port_group', await getPortGroup(write, row.id));
}

export async function updatePortGroup(
  write: Write,
  target: Target,
  input: unknown,
): Promise<PortGroup> {
  const before = await openForChange(write, target, getPortGroup);
  return revise(write, before, validate(portGroupUpdate, input));
}

/** Adds all of the entries or none. An entry may overlap a stored one, but not equal it. */
export async function addPorts(write: Write, target: Target, input: unknown): Promise<PortGroup> {
  const before = await openForChange(write, target, getPortGroup);
  const { ports } = validate(portEntries, input);
  checkEntries(write, ports, before.ports.length);

  const stored = new Set(before.ports.map(formatEntry));
  const present = ports.map(formatEntry).filter((entry) => stored.has(entry));
  if (present.length > 0) {
    const message = `The port group already holds ${listBriefly(present)}. Nothing was added.`;
    throw fieldError('PortsAlreadyExist', 'ports', message);
  }
  const data = ports.map((entry) => ({ ...entry, port_group_id: before.id }));
  await insertRows(write.db, 'security_groups_port_ranges', data);
  return revise(write, before);
}

/** Removes all of the entries or none. Each must equal a stored one. */
export async function removePorts(
  write: Write,
  target: Target,
  input: unknown,
): Promise<PortGroup> {
  const before = await openForChange(write, target, getPortGroup);
  const { ports } = validate(portEntries, input);
  checkEntries(write, ports);

  const stored = new Set(before.ports.map(formatEntry));
  const absent = ports.map(formatEntry).filter((entry) => !stored.has(entry));
  if (absent.length > 0) {
    const message = `The port group has no entry ${listBriefly(absent)}; an entry is removed exactly as it is stored. Nothing was removed.`;
    throw fieldError('PortsNotFound', 'ports', message);
  }
  if (ports.length > 0) {
    await write.db.portRange.deleteMany({ where: { port_group_id: before.id, OR: ports } });
  }
  return revise(write, before);
}

export async function deletePortGroup(write: Write, target: Target): Promise<void> {
  const before = await openForChange(write, target, getPortGroup);
  await refuseIfManaged(write, before);
  await write.lock(before.id);
  await refuseIfRulesName(
    write,
    { port_group_id: before.id },
    { code: 'PortGroupInUse', subject: `Port group ${before.name || before.id}` },
  );
  await write.db.portGroup.delete({ where: { id: before.id } });
  announceDelete(write, 'port_group', before);
}

async function revise(
  write: Write,
  before: PortGroup,
  changes: { name?: string; description?: string } = {},
): Promise<PortGroup> {
  const data = { name: changes.name, description: changes.description, ...nextRevision() };
  await write.db.portGroup.updateMany({ where: { id: before.id }, data });
  return announceUpdate(write, 'port_group', before, await getPortGroup(write, before.id));
}

function checkEntries(write: Write, entries: readonly PortEntry[], stored = 0): void {
  const limit = write.limits.portGroupRanges;
  checkLimit('ports', stored + entries.length, limit, 'ranges in a port group');
  const repeated = firstRepeat(entries.map(formatEntry));
  if (repeated) throw fieldError('HTTPBadRequest', 'ports', `ports lists ${repeated} twice.`);
}

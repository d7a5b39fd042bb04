import { unseenRules } from '@/lib/compile/ovn/owners';
import { authorize, openForChange, openProject } from '@/lib/model/access';
import type { Change } from '@/lib/model/change';
import type { Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import type { ForeignPort, ForeignPorts } from '@/lib/model/foreign-ports';
import {
  acceptInput,
  adoptInput,
  releaseInput,
  type StoredAdoption,
} from '@/lib/model/schemas/adoption';
import { HOST_FIELD, type Interface } from '@/lib/model/schemas/interfaces';
import { checkLimit, validate } from '@/lib/model/validate';
import { groupBy } from '@/lib/policy/group-by';
import { quoted } from '@/lib/policy/parsed';

import { requireBound, TAP_DRIVERS } from '../binding/bind';
import { eachItem } from '../common/bulk';
import { getInterface } from '../interfaces/read';
import { createInterface, deleteInterface, updateInterface } from '../interfaces/write';
import { deleteNetwork } from '../networks/write';
import { checkAdoptable, choosePin, makeRoomFor } from './addressing';
import { CONDITION_SENTENCES, isOnSwitchOf } from './condition';
import { surroundingsOf, switchesInUse } from './handover';
import { lookAround, portKey, takeInventory } from './inventory';
import { asName, networkFor } from './networks';
import { notesOn, notesOnRelease } from './notes';
import { recordOf } from './present';

/** Two projects must not adopt one port. Taken after the project's lock. */
const LOCK = 'adoption';

/** Adopts all of the ports, or none. */
export async function adoptPorts(
  write: Write,
  ovn: ForeignPorts,
  input: unknown,
): Promise<Interface[]> {
  authorize(write, 'hosts:manage');
  const { ports, security_groups, enforcement_mode, ...named } = validate(adoptInput, input);
  checkLimit('ports', ports.length, write.limits.bulkItems, 'items in one call');
  const projectId = await openProject(write, named);
  await write.lock(LOCK);
  const inventory = await takeInventory(write, ovn);
  const unmanaged = new Map(inventory.ports.map((port) => [portKey(port.host, port.name), port]));
  const inUse = await switchesInUse(write);

  return eachItem([...ports.entries()], async ([index, given]) => {
    const path = `ports[${index}].`;
    const port = unmanaged.get(portKey(given.host, given.name));
    unmanaged.delete(portKey(given.host, given.name));
    if (!port || (await isAdoptedByName(write, port))) {
      const absent = `There is no unmanaged port named ${quoted(given.name)}: it is gone, or already filtered.`;
      throw fieldError('PortNotFound', `${path}name`, [absent, ...inventory.unseen].join(' '));
    }
    checkAdoptable(port, given, path);
    const mode = given.enforcement_mode ?? enforcement_mode;
    if (mode === 'monitor' && port.opensByTracking?.()) {
      const message =
        `Monitor mode needs connection tracking, which would let replies past the owner's drops on every port of ${quoted(port.switch.name)}. ` +
        `Have the owner turn it on first, with an allow-related ACL, or adopt the port to enforce.`;
      throw fieldError('Conflict', 'enforcement_mode', message);
    }
    const pin = choosePin(port, given, { path });
    // The log heads an entry with its first change, which should be the adoption.
    const later: Change[] = [];
    const binder = { ...write.binder, driverOrder: TAP_DRIVERS };
    const deferred: Write = { ...write, binder, announce: (change) => void later.push(change) };
    const network_id = await networkFor(deferred, projectId, port);
    const created = await createInterface(deferred, {
      name: asName(port.name),
      project_id: projectId,
      network_id,
      port_security_enabled: true,
      dhcp_ra_guard: given.dhcp_ra_guard,
      enforcement_mode: mode,
      security_groups,
      ...(await makeRoomFor(deferred, network_id, port, pin)),
      ...(port.host && { [HOST_FIELD]: port.host }),
    });
    if (port.host) await requireBound(write, created.id, `${path}name`);
    const stored = await write.db.adoption.create({ data: rowOf(created.id, port) });
    const after = { ...recordOf(stored), notes: notesOn(port) };
    const handover = {
      surroundings: surroundingsOf(port, inUse),
      hazards: port.hazards(),
      wasShut: port.isShut,
    };
    write.announce({ kind: 'adoption', id: created.id, projectId, after, handover });
    for (const change of later) write.announce(change);
    return created;
  });
}

/** Takes the port as its owner now has it: its new addresses, its new name, or its new row. */
export async function acceptPort(
  write: Write,
  ovn: ForeignPorts,
  id: string,
  input: unknown,
): Promise<Interface> {
  const { adopted, before } = await openAdoption(write, id);
  const given = validate(acceptInput, input);
  await write.lock(LOCK);
  const { condition, port } = (await lookAround(write, ovn))(before);
  if (!port) throw new ServiceError('Conflict', CONDITION_SENTENCES[condition]);
  checkAdoptable(port, given);
  if (!isOnSwitchOf(before, port)) {
    const message = `The port has moved to ${quoted(port.switch.name)}, which is another network. Release it, and adopt it there.`;
    throw new ServiceError('Conflict', message);
  }

  const keepsPin = condition !== 'changed' && !given.ip_addresses && !given.mac_address;
  const pin = !keepsPin && choosePin(port, given, { adoption: before });
  const addressing = pin ? await makeRoomFor(write, adopted.network_id, port, pin) : {};
  const after = await write.db.adoption.update({
    where: { interface_id: id },
    data: rowOf(id, port),
  });
  const states = { before: recordOf(before), after: recordOf(after) };
  // A TAP keeps its old pin meanwhile.
  const handover = { wasShut: condition === 'changed' && !port.host };
  write.announce({ kind: 'adoption', id, projectId: adopted.project_id, ...states, handover });
  return updateInterface(write, { id }, addressing);
}

/** Deletes the interfaces, and leaves their ports to their owners' rules. */
export async function releasePorts(write: Write, ovn: ForeignPorts, input: unknown): Promise<void> {
  authorize(write, 'hosts:manage');
  const { interface_ids: ids } = validate(releaseInput, input);
  checkLimit('interface_ids', ids.length, write.limits.bulkItems, 'items in one call');
  const sight = await lookAround(write, ovn);
  const inUse = await switchesInUse(write, ids);
  const leaving = await write.db.adoption.findMany({ where: { interface_id: { in: ids } } });
  const bySwitch = groupBy(leaving, (each) => sight(each).port?.switch.id);
  await eachItem([...new Set(ids)], async (id) => {
    const { adopted, before } = await openAdoption(write, id);
    const { network_id, project_id: projectId } = adopted;
    await write.db.adoption.delete({ where: { interface_id: id } });
    const { condition, port } = sight(before);
    const handover = {
      surroundings: port ? surroundingsOf(port, inUse) : unseenRules(false),
      wasShut: condition === 'changed' && !before.host_name,
    };
    // Not a hazard, since the API would refuse that, and a release takes no `confirm`.
    const notes = notesOnRelease(handover.surroundings, bySwitch.get(port?.switch.id)?.length ?? 0);
    const record = { ...recordOf(before), ...(notes.length > 0 && { notes }) };
    write.announce({ kind: 'adoption', id, projectId, before: record, handover });
    await deleteInterface(write, { id });
    // Left behind, it would become an ordinary network, and get a switch.
    const isStandIn = before.host_name === '';
    if (isStandIn && (await write.db.interface.count({ where: { network_id } })) === 0) {
      await deleteNetwork(write, { id: network_id });
    }
  });
}

async function openAdoption(
  write: Write,
  id: string,
): Promise<{ adopted: Interface; before: StoredAdoption }> {
  authorize(write, 'hosts:manage');
  const adopted = await openForChange(write, { id }, getInterface);
  const before = await write.db.adoption.findUnique({ where: { interface_id: adopted.id } });
  if (before) return { adopted, before };
  throw new ServiceError('PortNotFound', `Interface ${adopted.name || id} was not adopted.`);
}

/** In OVN a port that is made again is followed by its name. */
async function isAdoptedByName({ db }: Write, { host, name }: ForeignPort): Promise<boolean> {
  return !host && (await db.adoption.count({ where: { host_name: '', port_name: name } })) > 0;
}

function rowOf(interface_id: string, port: ForeignPort): StoredAdoption {
  return {
    interface_id,
    host_name: port.host,
    port_id: port.id,
    port_name: port.name,
    switch_id: port.switch.id,
    switch_name: port.switch.name,
    claims: [...port.claims],
    former_port_security: [...port.portSecurity],
  };
}

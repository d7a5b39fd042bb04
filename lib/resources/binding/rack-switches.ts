import type { Db } from '@/lib/db/database';
import { authorize } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import { type RackSwitch, rackSwitchInput } from '@/lib/model/schemas/binding';
import { validate } from '@/lib/model/validate';

import { openHost } from '../hosts/read';
import type { Host } from '../hosts/schema';
import { refuseIfCabled, refuseIfPlaced } from '../hosts/write';
import { entriesOn } from './load-host';
import { SWITCH_LIST_LOCK } from './locks';

/** Makes a host a rack switch, or changes its budget and VLANs. */
export async function setRackSwitch(
  write: Write,
  reference: string,
  input: unknown,
): Promise<RackSwitch> {
  const { host, before } = await openSwitch(write, reference);
  const given = validate(rackSwitchInput, input);
  if (!before) await refuseIfPlaced(write, host, `Host ${host.name}`, 'Move its interfaces first.');
  const entries = before?.entries ?? 0;
  if (given.budget < entries) {
    const message = `With this budget, driver tor could not enforce security-group: its interfaces take ${entries} entries.`;
    throw fieldError('NotEnforceable', 'budget', message);
  }
  const where = { host_id: host.id };
  await write.db.rackSwitch.upsert({ where, create: { ...where, ...given }, update: given });
  const after = { ...given, entries };
  announce(write, host, before, after);
  return after;
}

export async function removeRackSwitch(write: Write, reference: string): Promise<void> {
  const { host, before } = await openSwitch(write, reference);
  if (!before) throw new ServiceError('HTTPNotFound', `Host ${host.name} is no rack switch.`);
  await refuseIfCabled(write, host);
  await write.db.rackSwitch.delete({ where: { host_id: host.id } });
  announce(write, host, before, undefined);
}

export async function findRackSwitch(db: Db, hostId: string): Promise<RackSwitch | undefined> {
  const row = await db.rackSwitch.findUnique({
    where: { host_id: hostId },
    omit: { host_id: true },
  });
  return row ? { ...row, entries: await entriesOn(db, hostId) } : undefined;
}

async function openSwitch(
  write: Write,
  reference: string,
): Promise<{ host: Host; before: RackSwitch | undefined }> {
  authorize(write, 'hosts:manage');
  await write.lock(SWITCH_LIST_LOCK);
  const host = await openHost(write, reference);
  return { host, before: await findRackSwitch(write.db, host.id) };
}

function announce(write: Write, { id, name }: Host, ...states: (RackSwitch | undefined)[]): void {
  const [before, after] = states.map((state) => state && { name, ...state });
  write.announce({ kind: 'rack_switch', id, projectId: null, before, after });
}

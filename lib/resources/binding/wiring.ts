import type { Db } from '@/lib/db/database';
import { authorize } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { type Wiring, wiringInput } from '@/lib/model/schemas/binding';
import { validate } from '@/lib/model/validate';

import { asUsers, refuseIfUsed, USER_COLUMNS } from '../common/in-use';
import { unshuttableAmong } from '../common/placement';
import { getHost, hostLock } from '../hosts/read';
import { hostCreate } from '../hosts/schema';
import { holdSwitches } from './locks';
import { revalidate } from './revalidate';

export const NO_WIRING: Wiring = {
  sriov_physnets: [],
  rack_switch: null,
  rack_physnet: null,
  vepa: false,
};

/** Replaces what is declared of a machine's NICs. Declaring nothing forgets the machine. */
export async function setWiring(write: Write, hostName: string, input: unknown): Promise<Wiring> {
  authorize(write, 'hosts:manage');
  const { db } = write;
  const { name } = validate(hostCreate, { name: hostName });
  const given = validate(wiringInput, input);
  await write.lock(hostLock(name));
  const current = await db.hostWiring.findUnique({ where: { host_name: name } });
  await holdSwitches(write, async () => [current?.switch_id ?? null]);

  const before = (await loadWirings(db, name)).get(name) ?? NO_WIRING;
  const switch_id = given.rack_switch === null ? null : await switchId(write, given.rack_switch);
  const { sriov_physnets, vepa, rack_physnet: switch_physnet } = given;
  if (current && (current.switch_id !== switch_id || current.switch_physnet !== switch_physnet)) {
    await refuseIfBoundThrough(write, name);
  }
  const unfiltered = await unshuttableAmong(db, { host_name: name });
  await db.hostWiring.deleteMany({ where: { host_name: name } });
  if (sriov_physnets.length > 0 || switch_id || vepa) {
    const data = { host_name: name, sriov_physnets, vepa, switch_id, switch_physnet };
    await db.hostWiring.createMany({ data });
  }
  // VEPA puts an interface under its operator policies, and nothing takes it out again.
  const stillUnfiltered = await unshuttableAmong(db, { id: { in: [...unfiltered] } });
  await revalidate(
    write,
    { depends_on_rules: true, interface: { host_name: name } },
    stillUnfiltered,
  );

  const after = (await loadWirings(db, name)).get(name) ?? NO_WIRING;
  const states = { before: { name, ...before }, after: { name, ...after } };
  write.announce({ kind: 'wiring', id: name, projectId: null, ...states });
  return after;
}

/** By host name; by default every host's. */
export async function loadWirings(db: Db, hostName?: string): Promise<Map<string, Wiring>> {
  const rows = await db.hostWiring.findMany({
    where: { host_name: hostName },
    include: { rack_switch: { select: { host: { select: { name: true } } } } },
  });
  return new Map(
    rows.map(({ host_name, sriov_physnets, rack_switch, switch_physnet, vepa }) => [
      host_name,
      {
        sriov_physnets,
        rack_switch: rack_switch?.host.name ?? null,
        rack_physnet: switch_physnet,
        vepa,
      },
    ]),
  );
}

async function switchId(write: Write, reference: string): Promise<string> {
  const { id, name } = await getHost(write, reference);
  if (await write.db.rackSwitch.count({ where: { host_id: id } })) return id;
  const message = `Host ${name} is no rack switch. Give it a budget first.`;
  throw fieldError('InvalidInput', 'rack_switch', message);
}

async function refuseIfBoundThrough(write: Write, host_name: string): Promise<void> {
  const where = { host_name, binding: { switch_id: { not: null } } };
  const bound = await write.db.interface.findMany({ where, select: USER_COLUMNS });
  refuseIfUsed(write, asUsers('interface', bound), {
    code: 'HostInUse',
    subject: `The cable from ${host_name} to its rack switch`,
    remedy: 'Move or delete those interfaces first.',
  });
}

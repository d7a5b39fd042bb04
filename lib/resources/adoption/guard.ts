import { denialReason } from '@/lib/auth/permissions';
import { anyOf, kysely } from '@/lib/db/query';
import { netChanges } from '@/lib/model/change';
import { changedFields } from '@/lib/model/changed-fields';
import type { ChangeListener, Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import type { Transition } from '@/lib/model/kinds/descriptor';
import { HOST_FIELD, type Interface, isEnforcing } from '@/lib/model/schemas/interfaces';

/** None of these can lift the filter, or let a guest pass for another on its owner's switch. */
const MEMBERS_FIELDS = [
  'name',
  'description',
  'tags',
  'security_groups',
  'admin_state_up',
  'device_id',
  'device_owner',
];
const PIN_FIELDS = ['mac_address', 'fixed_ips', 'allowed_address_pairs'];

/** Keeps every other way of writing from unguarding an adopted port, or adding to its owner's switch. */
export const guardAdopted: ChangeListener = async (write, changes) => {
  const changed = new Map(netChanges(changes, 'interface').map((change) => [change.id, change]));
  if (changed.size === 0) return;
  const rows = await kysely(write.db)
    .selectFrom('adoptions')
    .leftJoin('interfaces', 'id', 'interface_id')
    .select([
      'interface_id as id',
      'adoptions.host_name as adoptedOn',
      'interfaces.host_name as host',
    ])
    .where('interface_id', '=', anyOf([...changed.keys()]))
    .execute();
  for (const { id, adoptedOn, host } of rows) {
    checkChange(
      write,
      changed.get(id) as Transition<Interface>,
      host !== null && host !== adoptedOn,
    );
    if (adoptedOn === '') await refuseNewTracking(write, changed.get(id) as Transition<Interface>);
    changed.delete(id);
  }
  const created = [...changed.values()].flatMap(({ before, after }) => (!before && after) || []);
  await refuseOnStandIns(write, [...new Set(created.map(({ network_id }) => network_id))]);
};

/** Only an adoption looks at the owner's ACLs, to see that tracking would open nothing. */
async function refuseNewTracking(
  { db }: Write,
  { before, after }: Transition<Interface>,
): Promise<void> {
  if (before?.enforcement_mode !== 'enforce' || after?.enforcement_mode !== 'monitor') return;
  const tracking = { id: { in: before.security_groups }, stateful: true, rules: { some: {} } };
  if (await db.securityGroup.count({ where: tracking })) return;
  const message =
    "Monitor mode would turn on connection tracking on the owner's switch, since this port has no stateful rule. Release it, and adopt it in monitor mode.";
  throw fieldError('Conflict', 'enforcement_mode', message);
}

function checkChange(
  { actor }: Write,
  { id, before, after }: Transition<Interface>,
  hasMoved: boolean,
): void {
  if (!before) return;
  const subject = `Interface ${before.name || id} is an adopted port`;
  if (!after) {
    const message = `${subject}, and deleting it would leave its guest unfiltered. An operator can release it.`;
    throw new ServiceError('Conflict', message);
  }
  const fields = [...changedFields(before, after), ...(hasMoved ? [HOST_FIELD] : [])];
  for (const field of fields.filter((each) => !MEMBERS_FIELDS.includes(each))) {
    // Only an operator can write it.
    if (field === 'quarantine') continue;
    if (field === 'enforcement_mode') {
      if (isEnforcing(after) || !denialReason(actor, 'hosts:manage')) continue;
      const message = `${subject}, so only an operator can put it in monitor mode.`;
      throw fieldError('PolicyNotAuthorized', field, message);
    }
    if (!PIN_FIELDS.includes(field)) {
      throw fieldError(
        'Conflict',
        field,
        `${subject}, so its ${field} is fixed until an operator releases it.`,
      );
    }
    if (denialReason(actor, 'hosts:manage')) {
      throw fieldError(
        'PolicyNotAuthorized',
        field,
        `${subject}, so only an operator can change its addresses.`,
      );
    }
    const pinned = after.allowed_address_pairs.filter(
      (pair) => pair.mac_address === after.mac_address,
    );
    if (after.fixed_ips.length + pinned.length === 0) {
      throw fieldError(
        'NotEnforceable',
        'fixed_ips',
        `${subject}, and needs an address to be pinned to.`,
      );
    }
  }
}

async function refuseOnStandIns({ db }: Write, networkIds: string[]): Promise<void> {
  if (networkIds.length === 0) return;
  const where = { host_name: '', interface: { network_id: { in: networkIds } } };
  if (!(await db.adoption.findFirst({ where }))) return;
  const message =
    'This network stands for a switch that Portcullis did not make, and adds no port to. Have its owner add one, and an operator adopt it.';
  throw fieldError('Conflict', 'network_id', message);
}

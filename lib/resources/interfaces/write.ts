import { insertRows } from '@/lib/db/query';
import { announceCreate, announceDelete, announceUpdate } from '@/lib/model/announce';
import type { Target, Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import {
  type Interface,
  interfaceCreate,
  interfaceUpdate,
  VNIC_FIELD,
} from '@/lib/model/schemas/interfaces';
import { newRow, nextRevision } from '@/lib/model/schemas/standard';
import { validate } from '@/lib/model/validate';

import { refuseIfManaged } from '../common/managed';
import { enforceQuota } from '../common/quotas';
import { freeUnusedVlans } from '../networks/segments';
import { openNetworkForUse } from '../networks/write';
import { ensureDefaultGroup } from '../security-groups/default-group';
import { openInterface, refuseChosenIdentity, refuseUnpinned } from './borrowed';
import {
  addAddressPairs,
  checkGuard,
  checkPortSecurity,
  noteNewAddresses,
  pairsAfterMacChange,
  setGroups,
} from './filtering';
import { assignDefaultIps, assignIps } from './fixed-ips';
import { placeInterface } from './host';
import { refuseIfQuarantined } from './quarantine';
import { getInterface } from './read';

/** OpenStack's prefix, so that guests' tools recognise their interfaces. */
const MAC_PREFIX = 'fa:16:3e';

export async function createInterface(write: Write, input: unknown): Promise<Interface> {
  const given = validate(interfaceCreate, input);
  const { network, projectId } = await openNetworkForUse(write, given);
  const isBorrowed = projectId !== network.project_id;
  const { port_security_enabled } = network;
  if (isBorrowed) refuseChosenIdentity(write, given, { port_security_enabled });
  const isFiltered = given.port_security_enabled ?? port_security_enabled;
  if (!isFiltered) checkPortSecurity(given);
  checkGuard(write, given);

  const row = {
    ...newRow(projectId, given),
    name: given.name,
    network_id: network.id,
    mac_address: await claimMac(write, network.id, given.mac_address),
    admin_state_up: given.admin_state_up,
    port_security_enabled: isFiltered,
    dhcp_ra_guard: given.dhcp_ra_guard,
    enforcement_mode: given.enforcement_mode,
    device_id: given.device_id,
    device_owner: given.device_owner,
    vnic_type: given[VNIC_FIELD],
    managed_by: write.manager,
  };
  const holder = { ...row, fixed_ips: [] };
  const takesDefault = given.security_groups === undefined && isFiltered;
  const groupIds = takesDefault
    ? [await ensureDefaultGroup(write, row.project_id)]
    : given.security_groups;
  await insertRows(write.db, 'interfaces', [row]);
  await enforceQuota(write, row.project_id, 'port');
  if (given.fixed_ips) await assignIps(write, holder, given.fixed_ips);
  else await assignDefaultIps(write, holder);
  if (groupIds) await setGroups(write, holder, groupIds);
  if (given.allowed_address_pairs) await addAddressPairs(write, row, given.allowed_address_pairs);
  const after = announceCreate(write, 'interface', await getInterface(write, row.id));
  if (isBorrowed) refuseUnpinned(write, after);
  await placeInterface(write, given, { after });
  return after;
}

export async function updateInterface(
  write: Write,
  target: Target,
  input: unknown,
): Promise<Interface> {
  const { db } = write;
  const { before, isBorrowed } = await openInterface(write, target);
  refuseIfQuarantined(write, before);
  const given = validate(interfaceUpdate, input);
  if (isBorrowed) refuseChosenIdentity(write, given, before);
  if (!(given.port_security_enabled ?? before.port_security_enabled)) {
    checkPortSecurity(given, before);
  }
  checkGuard(write, given, before);

  const { mac_address = before.mac_address } = given;
  if (mac_address !== before.mac_address) await claimMac(write, before.network_id, mac_address);
  const { name, description, admin_state_up, port_security_enabled, device_id, device_owner } =
    given;
  await db.interface.updateMany({
    where: { id: before.id },
    data: {
      name,
      description,
      mac_address,
      admin_state_up,
      port_security_enabled,
      dhcp_ra_guard: given.dhcp_ra_guard,
      enforcement_mode: given.enforcement_mode,
      device_id,
      device_owner,
      vnic_type: given[VNIC_FIELD],
      ...nextRevision(),
    },
  });

  const holder = { ...before, mac_address };
  const where = { interface_id: before.id };
  if (given.fixed_ips) await assignIps(write, holder, given.fixed_ips);
  if (given.security_groups !== undefined) {
    await setGroups(write, holder, given.security_groups ?? [], before.security_groups);
  }
  const { allowed_address_pairs: pairs = pairsAfterMacChange(before, mac_address) } = given;
  if (pairs !== undefined) {
    await db.addressPair.deleteMany({ where });
    await addAddressPairs(write, holder, pairs ?? []);
  }
  const after = announceUpdate(write, 'interface', before, await getInterface(write, before.id));
  if (isBorrowed) refuseUnpinned(write, after, before);
  await noteNewAddresses(write, before, after);
  await placeInterface(write, given, { before, after });
  return after;
}

export async function deleteInterface(write: Write, target: Target): Promise<void> {
  const { before } = await openInterface(write, target);
  await refuseIfManaged(write, before);
  await write.db.interface.delete({ where: { id: before.id } });
  await freeUnusedVlans(write, before.network_id);
  announceDelete(write, 'interface', before);
}

async function claimMac(write: Write, networkId: string, wanted?: string): Promise<string> {
  const mac = wanted ?? randomMac();
  const where = { network_id: networkId, mac_address: mac };
  if (!(await write.db.interface.findFirst({ where, select: { id: true } }))) return mac;
  if (!wanted) return claimMac(write, networkId);
  const message = `The MAC address ${mac} is in use on this network.`;
  throw fieldError('MacAddressInUse', 'mac_address', message);
}

function randomMac(): string {
  const bytes = [...crypto.getRandomValues(new Uint8Array(3))];
  return [MAC_PREFIX, ...bytes.map((byte) => byte.toString(16).padStart(2, '0'))].join(':');
}

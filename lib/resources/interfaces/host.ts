import { isDeepStrictEqual } from 'node:util';

import { denialReason } from '@/lib/auth/permissions';
import type { Level } from '@/lib/binding/model';
import { anyOf, kysely } from '@/lib/db/query';
import { authorize } from '@/lib/model/access';
import type { Read, Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { BINDING_FAILED, UNBOUND } from '@/lib/model/schemas/binding';
import {
  HOST_FIELD,
  type Interface,
  type InterfaceChanges,
  isEnforcing,
  PROFILE_FIELD,
  VNIC_FIELD,
} from '@/lib/model/schemas/interfaces';

import { rebind } from '../binding/bind';
import { agentPlacements } from '../common/placement';
import { hostLock } from '../hosts/read';

type Settings = Record<string, unknown>;

/** An interface's binding as the activity log keeps it. */
interface Place {
  host: string;
  profile: Settings;
  vif_type: string;
  drivers: string[];
}

const NOWHERE: Place = { host: '', profile: {}, vif_type: UNBOUND, drivers: [] };

/** The last three are null without a binding. */
interface PlaceRow {
  id: string;
  host_name: string;
  binding_profile: Settings;
  vif_type: string | null;
  vif_details: Settings | null;
  levels: Level[] | null;
}

/** Only operators know where an interface is, so it is no part of what projects are told. */
export async function withHosts(read: Read, ports: Interface[]): Promise<Interface[]> {
  if (denialReason(read.actor, 'hosts:manage')) return ports;
  const ids = ports.map(({ id }) => id);
  const byId = new Map((await loadPlaces(read, ids)).map((row) => [row.id, row]));
  return ports.map((port) => {
    const row = byId.get(port.id);
    return {
      ...port,
      [HOST_FIELD]: row?.host_name ?? '',
      [PROFILE_FIELD]: row?.binding_profile ?? {},
      'binding:vif_type': row?.vif_type ?? UNBOUND,
      'binding:vif_details': row?.vif_details ?? {},
    };
  });
}

export async function withHost(read: Read, port: Interface): Promise<Interface> {
  const [shown = port] = await withHosts(read, [port]);
  return shown;
}

/**
 * Ends a create or an update. A new host or profile binds afresh, and so does any update after a
 * failure. A binding that stands is left to the listener, which refuses what it cannot enforce.
 */
export async function placeInterface(
  write: Write,
  given: InterfaceChanges,
  { before, after }: { before?: Interface; after: Interface },
): Promise<void> {
  const { id, name } = after;
  const current = before ? await placeOf(write, id) : NOWHERE;
  const {
    [HOST_FIELD]: wantedHost = current.host,
    [PROFILE_FIELD]: wantedProfile = current.profile,
  } = given;
  const [host, profile] = [wantedHost ?? '', wantedProfile ?? {}];
  if (given[HOST_FIELD] !== undefined || given[PROFILE_FIELD] !== undefined) {
    authorize(write, 'hosts:manage');
  }
  if (before && current.host) checkChange(write, current, before, after);
  if (host) await write.pin(hostLock(host));

  const hasMoved = host !== current.host || !isDeepStrictEqual(profile, current.profile);
  if (hasMoved || current.vif_type === BINDING_FAILED) {
    const data = { host_name: host, binding_profile: profile as object };
    await write.db.interface.updateMany({ where: { id }, data });
    await rebind(write, id);
    const [from, to] = [current, await placeOf(write, id)].map((place) => ({ name, ...place }));
    if (!isDeepStrictEqual(from, to)) {
      write.announce({ kind: 'binding', id, projectId: null, before: from, after: to });
    }
  }
  if (host) await refusePinnedMac(write, after, host);
}

function loadPlaces({ db }: Read, ids: readonly string[]): Promise<PlaceRow[]> {
  return kysely(db)
    .selectFrom('interfaces')
    .leftJoin('bindings', 'interface_id', 'id')
    .select(['id', 'host_name', 'binding_profile', 'vif_type', 'vif_details', 'levels'])
    .where('id', '=', anyOf(ids))
    .$narrowType<Pick<PlaceRow, 'binding_profile' | 'vif_details' | 'levels'>>()
    .execute();
}

async function placeOf(write: Write, id: string): Promise<Place> {
  const [row] = (await loadPlaces(write, [id])) as [PlaceRow];
  return {
    host: row.host_name,
    profile: row.binding_profile,
    vif_type: row.vif_type ?? UNBOUND,
    drivers: (row.levels ?? []).map(({ driver }) => driver),
  };
}

function checkChange({ actor }: Write, place: Place, before: Interface, after: Interface): void {
  if (before[VNIC_FIELD] !== after[VNIC_FIELD]) {
    const message = `${VNIC_FIELD} can change only while the interface has no host. An operator must clear ${HOST_FIELD} first.`;
    throw fieldError('PortBound', VNIC_FIELD, message);
  }
  // Outside OVN an unguarded guest can forge anything, and not only within its network.
  const isUnguarded = before.port_security_enabled && !after.port_security_enabled;
  const isOpened = isUnguarded || (isEnforcing(before) && !isEnforcing(after));
  if (isOpened && !place.drivers.includes('ovn') && denialReason(actor, 'hosts:manage')) {
    const [field, act] = isUnguarded
      ? ['port_security_enabled', 'turn port security off']
      : ['enforcement_mode', 'put it in monitor mode'];
    const message = `This interface is outside OVN, where only an operator can ${act}.`;
    throw fieldError('PolicyNotAuthorized', field, message);
  }
}

async function refusePinnedMac(
  { db }: Write,
  { id, mac_address }: Interface,
  host_name: string,
): Promise<void> {
  const { hostId: host_id, bridge } =
    (await agentPlacements(db, [{ id, host_name }])).get(id) ?? {};
  if (bridge && (await db.portSecurity.count({ where: { host_id, bridge, mac_address } }))) {
    const message = `The MAC address ${mac_address} is already pinned on this network's bridge.`;
    throw fieldError('MacAddressInUse', 'mac_address', message);
  }
}

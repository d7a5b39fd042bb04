import type { Family } from '@/lib/policy/prefix';

const UUID = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[\da-f]{4}-[\da-f]{12}$/;

/** The Port_Group that holds a security group's interfaces and ACLs. */
export function memberSetName(groupId: string): string {
  return `pg_${identifier(groupId)}`;
}

/** The Port_Group of every filtered interface, which carries the default deny. */
export function denySetName(installationId: string): string {
  return `portcullis_deny_${identifier(installationId)}`;
}

export function guardSetName(installationId: string): string {
  return `portcullis_guard_${identifier(installationId)}`;
}

export function adoptedSetName(installationId: string): string {
  return `portcullis_leases_${identifier(installationId)}`;
}

export function monitorSetName(installationId: string): string {
  return `portcullis_monitor_${identifier(installationId)}`;
}

/** The Port_Group of every interface, which carries the operator policies for all projects. */
export function everyPortName(installationId: string): string {
  return `portcullis_all_${identifier(installationId)}`;
}

/** A Port_Group or an Address_Set that operator rules need. */
export function operatorSetName(uuid: string): string {
  return `portcullis_operator_${uuid.replaceAll('-', '_')}`;
}

export function slotName(installationId: string, slot: number): string {
  return `portcullis_slot${slot}_${identifier(installationId)}`;
}

/** Not `pg_…_ip4`: OVN makes a set of that name itself, without the members' address pairs. */
export function groupAddressesName(groupId: string, family: Family): string {
  return `sg_${identifier(groupId)}_ip${family}`;
}

export function addressGroupName(addressGroupId: string, family: Family): string {
  return `ag_${identifier(addressGroupId)}_ip${family}`;
}

export function cutName(cutUuid: string): string {
  return `portcullis_cut_${cutUuid.replaceAll('-', '_')}`;
}

export function switchName(networkId: string): string {
  return `portcullis-${networkId}`;
}

export function anchorName(installationId: string, kind: 'stateless' | 'stateful'): string {
  return `portcullis_anchor_${kind}_${identifier(installationId)}`;
}

/**
 * An object's first row takes the object's id as its UUID. Further rows replace the version
 * digit, which is 4 in every id, so they collide with no object.
 */
export function derivedUuid(id: string, digit: 'a' | 'b' | 'c'): string {
  return `${id.slice(0, 14)}${digit}${id.slice(15)}`;
}

/** For any number of further rows. */
export function numberedUuid(id: string, number: number): string {
  return `${id.slice(0, 14)}e${id.slice(15, 30)}${number.toString(16).padStart(6, '0')}`;
}

export function addressSetUuid(id: string, family: Family): string {
  return derivedUuid(id, family === 4 ? 'a' : 'b');
}

/** Ids are the only text that reaches a match, so each is checked on its way in. */
function identifier(id: string): string {
  if (!UUID.test(id)) throw new RangeError(`${JSON.stringify(id)} is not an object id`);
  return id.replaceAll('-', '_');
}

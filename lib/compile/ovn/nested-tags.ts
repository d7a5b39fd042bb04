import { PRIORITY } from './acl';
import { derivedUuid, memberSetName } from './names';
import type { DesiredRow, Element } from './rows';

/** The Port_Group of a VLAN-transparent network's filtered interfaces. */
export function tagGuardUuid(networkId: string): string {
  return derivedUuid(networkId, 'b');
}

/**
 * Open vSwitch reads through only so many VLAN tags. A packet under one more is no `ip` to it, and
 * would pass the default deny. This ACL names no port, so it holds for the whole switch.
 */
export function tagGuard(networkId: string): { rows: DesiredRow[]; elements: Element[] } {
  const [group, acl] = [tagGuardUuid(networkId), derivedUuid(networkId, 'c')];
  const labels = { 'portcullis:purpose': 'deny-nested-tags' };
  const columns = {
    direction: 'from-lport',
    priority: PRIORITY.defaultDeny,
    match: 'eth.type == {0x8100, 0x88a8}',
    action: 'drop',
  } as const;
  return {
    rows: [
      { table: 'Port_Group', uuid: group, columns: { name: memberSetName(networkId) }, labels },
      { table: 'ACL', uuid: acl, columns, labels, needs: group },
    ],
    elements: [{ row: group, column: 'acls', value: acl }],
  };
}

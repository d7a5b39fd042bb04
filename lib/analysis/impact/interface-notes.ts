import type { Db } from '@/lib/db/database';
import { type Change, netChanges } from '@/lib/model/change';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { adoptionNotes } from '@/lib/resources/adoption/notes';

const OTHER_ADDRESSES = 'Changes the addresses that the interface may send from and receive on';
const NOW_STATELESS = 'Makes the filtering stateless: replies pass only where a rule admits them';
const NOW_STATEFUL = 'Makes the filtering stateful: replies pass without a rule';
const NOW_GUARDED = 'Drops the DHCP replies and router advertisements that the interface sends';
const NOW_EXEMPT = 'Lets the interface be a DHCP server or a router for its neighbours';
const QUARANTINED =
  'Puts the interface in quarantine: its open connections end, and its addresses leave every remote group';
const LIFTED = 'Lifts the quarantine';

/** By interface, those that go into quarantine or come out of it. */
export function quarantineNotes(changes: readonly Change[]): Map<string, string> {
  return new Map(
    netChanges(changes, 'interface').flatMap(({ id, before, after }) =>
      before && after && !before.quarantine !== !after.quarantine
        ? [[id, after.quarantine ? QUARANTINED : LIFTED]]
        : [],
    ),
  );
}

/** By interface: how its traffic changes, even if its rules admit the same as before. */
export async function loadInterfaceNotes(
  db: Db,
  changes: readonly Change[],
): Promise<Map<string, string[]>> {
  const edited = netChanges(changes, 'interface').flatMap(({ id, before, after }) =>
    before?.port_security_enabled && after?.port_security_enabled ? { id, before, after } : [],
  );
  if (edited.length === 0) return new Map(adoptionNotes(changes));
  const groupIds = edited.flatMap(({ before, after }) => [before, after].flatMap(firstGroupOf));
  const groups = await db.securityGroup.findMany({ where: { id: { in: groupIds } } });
  const stateful = new Map(groups.map((group) => [group.id, group.stateful]));
  const isStateful = (port: Interface): boolean | undefined =>
    stateful.get(firstGroupOf(port).join());

  return new Map(
    edited.map(({ id, before, after }) => {
      const [was, is] = [isStateful(before), isStateful(after)];
      const isSameKind = was === undefined || is === undefined || was === is;
      return [
        id,
        [
          ...(pinOf(before) === pinOf(after) ? [] : [OTHER_ADDRESSES]),
          ...(before.dhcp_ra_guard === after.dhcp_ra_guard
            ? []
            : [after.dhcp_ra_guard ? NOW_GUARDED : NOW_EXEMPT]),
          ...(isSameKind ? [] : [is ? NOW_STATEFUL : NOW_STATELESS]),
        ],
      ];
    }),
  );
}

/** An interface's groups are all stateful or all stateless. */
function firstGroupOf(port: Interface): string[] {
  return port.security_groups.slice(0, 1);
}

function pinOf({ mac_address, fixed_ips, allowed_address_pairs }: Interface): string {
  const entries = [...fixed_ips.map((ip) => ({ ...ip, mac_address })), ...allowed_address_pairs];
  const pin = entries.map((entry) => `${entry.mac_address} ${entry.ip_address}`);
  return [mac_address, ...new Set(pin.sort())].join();
}

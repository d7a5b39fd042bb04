import {
  type PinnedAddress,
  type PortRules,
  rulesOfPort,
  type Surroundings,
} from '@/lib/compile/ovn/owners';
import type { Db } from '@/lib/db/database';
import { type Change, netChanges } from '@/lib/model/change';
import type { Outranked } from '@/lib/model/foreign-ports';
import { type Interface, isEnforcing } from '@/lib/model/schemas/interfaces';
import type { OperatorPolicy } from '@/lib/policy/operator/policy';
import { networkOf, storedPrefix } from '@/lib/policy/prefix';
import { wholeFamily } from '@/lib/policy/sets/address-set';

import type { MovedPort, Setup } from './cohorts';
import { boundBy } from './load-bound';

type Addressed = Pick<Interface, 'mac_address' | 'allowed_address_pairs'> & {
  fixed_ips: { ip_address: string }[];
};

/** A TAP's guard also passes link-local IPv6, so no family is taken as shut by its pin. */
const ANY_ADDRESS: readonly PinnedAddress[] = ([4, 6] as const).map((family) => ({
  mac: '00:00:00:00:00:00',
  prefix: wholeFamily(family),
}));

/**
 * Gives `moved` with the owners' rules of those that are adopted. It adds the adopted ports that the
 * write reaches without changing them, and that fare otherwise than the rest of their groups.
 */
export async function withOwnersRules(
  db: Db,
  moved: readonly MovedPort[],
  {
    changes,
    groupIds,
    reached: policies,
    outranked,
  }: {
    changes: readonly Change[];
    groupIds: string[];
    reached: readonly OperatorPolicy[];
    outranked: Outranked;
  },
): Promise<(MovedPort & { ownersRules?: PortRules })[]> {
  const handovers = new Map(
    changes.flatMap(({ id, handover }) => (handover ? [[id, handover]] : [])),
  );
  if (handovers.size + outranked.size === 0) return [...moved];

  const movedIds = new Set(moved.map(({ id }) => id));
  const unmoved = (ids: Iterable<string>): string[] => [...ids].filter((id) => !movedIds.has(id));
  // One without a combination feels no change to its groups.
  const counted = { combination: { not: '' } };
  const running = { admin_state_up: true, network: { admin_state_up: true }, quarantined_at: null };
  const rows = await db.interface.findMany({
    where: {
      OR: [
        { id: { in: unmoved(handovers.keys()) }, ...counted },
        {
          id: { in: unmoved(outranked.keys()) },
          OR: [
            { ...counted, memberships: { some: { security_group_id: { in: groupIds } } } },
            ...(policies.length > 0 ? [{ ...running, ...boundBy(policies) }] : []),
          ],
        },
      ],
    },
    include: { memberships: true },
  });
  const reached = rows.map((row): MovedPort => {
    const setup: Setup = {
      groupIds: row.memberships.map((each) => each.security_group_id).sort(),
      portSecurity: isEnforcing(row),
      ...(row.enforcement_mode === 'monitor' && { isMonitored: true }),
    };
    return { id: row.id, name: row.name, projectId: row.project_id, before: setup, after: setup };
  });

  const ports = [...moved, ...reached];
  const aroundOf = (id: string): Surroundings | undefined =>
    handovers.get(id)?.surroundings ?? outranked.get(id);
  const pins = await loadPins(
    db,
    changes,
    ports.flatMap(({ id }) => (aroundOf(id) ? id : [])),
  );
  return ports.map((port) => {
    const around = aroundOf(port.id);
    const pin = (around?.portName && pins.get(port.id)) || ANY_ADDRESS;
    const before = handovers.get(port.id)?.wasShut ? undefined : port.before;
    return { ...port, before, ownersRules: around && rulesOfPort(around, pin) };
  });
}

async function loadPins(
  db: Db,
  changes: readonly Change[],
  ids: string[],
): Promise<Map<string, PinnedAddress[]>> {
  const changed = netChanges(changes, 'interface').flatMap(
    ({ before, after }) => after ?? before ?? [],
  );
  const known = new Set(changed.map(({ id }) => id));
  const rows = await db.interface.findMany({
    where: { id: { in: ids.filter((id) => !known.has(id)) } },
    include: { fixed_ips: true, address_pairs: true },
  });
  const stored = rows.map((row) => ({ ...row, allowed_address_pairs: row.address_pairs }));
  return new Map([...changed, ...stored].map((port) => [port.id, pinOf(port)]));
}

function pinOf({ mac_address, fixed_ips, allowed_address_pairs }: Addressed): PinnedAddress[] {
  return [...fixed_ips.map((each) => ({ ...each, mac_address })), ...allowed_address_pairs].map(
    (each) => ({ mac: each.mac_address, prefix: networkOf(storedPrefix(each.ip_address)) }),
  );
}

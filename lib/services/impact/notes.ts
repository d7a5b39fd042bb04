import type { Db } from '@/lib/db/database';
import { allowancesOf } from '@/lib/policy/evaluator';
import { groupBy } from '@/lib/policy/group-by';
import { type Change, netChanges } from '@/lib/model/change';
import type { Effect } from '@/lib/policy/impact/effects';
import { type Remote, remoteKey } from '@/lib/policy/rule';
import { overlap } from '@/lib/policy/sets/blocks';

import { adoptionNotes } from '../adoption/notes';
import type { Interface } from '../interfaces/schema';
import type { Comparison } from './comparisons';
import type { ImpactEffect } from './schema';

const OTHER_ADDRESSES = 'Changes the addresses that the interface may send from and receive on';
const NOW_STATELESS = 'Makes the filtering stateless: replies pass only where a rule admits them';
const NOW_STATEFUL = 'Makes the filtering stateful: replies pass without a rule';
const NOW_GUARDED = 'Drops the DHCP replies and router advertisements that the interface sends';
const NOW_EXEMPT = 'Lets the interface be a DHCP server or a router for its neighbours';
const NOT_COMPARED = "Another project's addresses are not compared with other rules, so";
const IN_DOUBT = {
  opens: `${NOT_COMPARED} some of what opens may be open already`,
  closes: `${NOT_COMPARED} some of what closes may stay open`,
};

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

/** Says so where a concealed group's real addresses could make an effect smaller than it is told. */
export function concealmentNotes(
  { before, after, standIns }: Comparison,
  effects: readonly Effect[],
): string[] {
  if (!standIns) return [];
  const isConcealed = (remote: Remote): boolean =>
    'id' in remote && standIns.concealed.has(remote.id);
  const alike = groupBy(
    effects.filter(({ remote }) => remote.kind !== 'anywhere'),
    ({ effect, direction, family }) => `${effect} ${direction} ${family}`,
  );
  const doubted = [...alike.values()].filter((same) => {
    const [{ effect, direction, family }] = same;
    const others = allowancesOf(effect === 'opens' ? before : after, direction).filter(
      ({ rule }) => rule.family === family,
    );
    const concealed = others.filter(({ rule }) => isConcealed(rule.remote));
    return same.some(({ remote, services }) =>
      (isConcealed(remote) ? others : concealed).some(
        // A member that leaves may share its address with one that stays.
        (other) =>
          overlap(other.services, services) &&
          (effect === 'closes' || remoteKey(other.rule.remote) !== remoteKey(remote)),
      ),
    );
  });
  return [...new Set(doubted.map(([{ effect }]) => IN_DOUBT[effect]))];
}

/** Words the effects that come only once a temporary rule has expired. */
export function laterNotes(
  later: readonly Effect[],
  now: readonly Effect[],
  tell: (effects: readonly Effect[]) => ImpactEffect[],
): string[] {
  if (later.length === 0) return [];
  // One by one, since two families that are told together now may expire apart.
  const textOf = (effect: Effect): string | undefined => tell([effect])[0]?.text;
  const told = new Set(now.map(textOf));
  const notes = tell(later.filter((effect) => !told.has(textOf(effect)))).map(
    ({ effect, text }) => {
      const traffic = text.slice(text.indexOf(' ') + 1);
      return effect === 'opens' ? `Keeps open for longer: ${traffic}` : `Closes sooner: ${traffic}`;
    },
  );
  return [...new Set(notes)];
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

import type { Logger } from 'pino';

import { TooLargeError } from '@/lib/compile/director/acl';
import {
  compilePolicy,
  compileRackPolicy,
  inMonitorMode,
  withoutGuard,
} from '@/lib/compile/director/policy';
import { objectKey } from '@/lib/compile/object-key';
import type { Db, Prisma } from '@/lib/db/database';
import type { HostObject } from '@/lib/formats/agent-protocol';
import { storedMac } from '@/lib/policy/mac';
import { storedPrefix } from '@/lib/policy/prefix';
import { agentPortOf } from '@/lib/resources/adoption/taps';
import { agentPlacements } from '@/lib/resources/common/placement';
import { toServed } from '@/lib/resources/instances/read';

import { NOT_COMPILED } from '../ovn/progress';
import type { Directed } from './directed';
import { type GroupAcls, loadGroupAcls } from './load-groups';
import { versioned } from './version';

const include = {
  adoption: true,
  network: { select: { admin_state_up: true } },
  fixed_ips: { orderBy: { position: 'asc' } },
  address_pairs: { orderBy: { position: 'asc' } },
  memberships: { orderBy: { security_group_id: 'asc' } },
  instance: true,
} satisfies Prisma.InterfaceInclude;

type Row = Prisma.InterfaceGetPayload<{ include: typeof include }>;

type Guard = HostObject['guard'];

const NO_BRIDGE = 'Its network has no bridge on its host. An operator must map one.';

export async function loadInterfaces(
  db: Db,
  where: Prisma.InterfaceWhereInput,
  log: Logger,
): Promise<Directed[]> {
  const rows = await db.interface.findMany({ where, include });
  const placements = await agentPlacements(db, rows);
  const acls = await loadGroupAcls(db, [...new Set(rows.flatMap(groupsOf))]);

  return rows.flatMap((row) => {
    const { id, adoption } = row;
    const placement = placements.get(id);
    if (!placement) return [];
    const { hostId, bridge, isRackSwitch, hasFailed } = placement;
    // No group is enforced on a port that is only kept shut, or may claim to be.
    const groupIds = hasFailed ? [] : groupsOf(row);
    const reads = [
      objectKey('interface', id),
      objectKey('network', row.network_id),
      objectKey('host', hostId),
      ...groupIds.flatMap(acls.readsOf),
    ];
    const common = { id, hostId, adoption, reads: [...new Set(reads)] };
    if (bridge === undefined) return { ...common, object: undefined, failure: NO_BRIDGE };
    // Nothing but an operator's release deletes an adopted interface.
    const whenRemoved = adoption ? 'release' : 'shut';
    const port = adoption ? agentPortOf(adoption.port_id) : { ifaceId: id };
    const instance = row.instance ? toServed(row.instance) : undefined;
    const isMonitored = row.enforcement_mode === 'monitor';
    const isTracked = isMonitored || acls.areStateful(groupIds);
    // A rack switch has neither conntrack nor meters to watch with.
    const watch = isRackSwitch ? undefined : { isMonitored, isAdopted: !!adoption, isTracked };
    const sentWith = (guard: Guard): HostObject =>
      versioned({ id, name: id, bridge, port, guard, instance, whenRemoved, watch });
    if (hasFailed) {
      return { ...common, object: sentWith({ kind: 'shut', reason: 'Its binding failed.' }) };
    }
    try {
      return { ...common, object: sentWith(guardOf(row, acls, isRackSwitch)) };
    } catch (error) {
      log.error({ err: error, object: reads[0] }, 'Cannot compile an object');
      const cause = error instanceof TooLargeError ? error.message : NOT_COMPILED;
      return {
        ...common,
        object: sentWith({ kind: 'shut', reason: cause }),
        failure: `${cause} Its port is kept shut.`,
      };
    }
  });
}

function groupsOf({ memberships }: Row): string[] {
  return memberships.map(({ security_group_id }) => security_group_id);
}

function guardOf(row: Row, acls: GroupAcls, isRackSwitch: boolean): Guard {
  if (!row.admin_state_up || !row.network.admin_state_up)
    return { kind: 'shut', reason: 'Its admin state is down.' };
  if (!row.port_security_enabled) return { kind: 'open' };
  const mac = storedMac(row.mac_address);
  const held = [...row.fixed_ips, ...row.address_pairs].map((each) => ({
    mac: 'mac_address' in each ? storedMac(each.mac_address) : mac,
    prefix: storedPrefix(each.ip_address),
  }));
  const pin = { mac, prefixes: held.flatMap((each) => (each.mac === mac ? each.prefix : [])) };
  const acl = acls.of(groupsOf(row));
  const pairs = held.filter((each) => each.mac !== mac);
  const enforcing = isRackSwitch ? compileRackPolicy(pin, pairs, acl) : compilePolicy(pin, acl);
  const policy = row.enforcement_mode === 'monitor' ? inMonitorMode(enforcing) : enforcing;
  return { kind: 'filter', policy: row.dhcp_ra_guard ? policy : withoutGuard(policy) };
}

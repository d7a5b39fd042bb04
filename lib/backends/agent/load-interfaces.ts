import type { Logger } from 'pino';

import { TooLargeError } from '@/lib/compile/director/acl';
import { objectKey } from '@/lib/compile/object-key';
import type { Db, Prisma } from '@/lib/db/database';
import type { HostObject } from '@/lib/formats/agent-protocol';
import { quarantineOf } from '@/lib/model/schemas/quarantine';
import { agentPortOf } from '@/lib/resources/adoption/taps';
import { agentPlacements } from '@/lib/resources/common/placement';
import { toServed } from '@/lib/resources/instances/read';

import { NOT_COMPILED } from '../ovn/progress';
import type { Directed } from './directed';
import { type Guard, guardForOldAgent, guardOf, groupsOf, isTracked, WITH_GUARD } from './guards';
import { loadGroupAcls } from './load-groups';
import { operatorLayers } from './operator-rules';
import { versioned } from './version';

const NO_BRIDGE = 'Its network has no bridge on its host. An operator must map one.';

export async function loadInterfaces(
  db: Db,
  where: Prisma.InterfaceWhereInput,
  log: Logger,
): Promise<Directed[]> {
  const rows = await db.interface.findMany({ where, include: WITH_GUARD });
  if (rows.length === 0) return [];
  const placements = await agentPlacements(db, rows);
  const acls = await loadGroupAcls(db, [...new Set(rows.flatMap(groupsOf))]);
  const layerOf = operatorLayers(acls.snapshot);

  return rows.flatMap((row) => {
    const { id, adoption } = row;
    const placement = placements.get(id);
    if (!placement) return [];
    const { hostId, bridge, isRackSwitch, hasFailed } = placement;
    const layer = layerOf({
      projectId: row.project_id,
      groupIds: groupsOf(row),
      quarantine: quarantineOf(row),
    });
    const reads = [
      objectKey('interface', id),
      objectKey('network', row.network_id),
      objectKey('host', hostId),
      // No rule is enforced on a port that is only kept shut, or may claim to be.
      ...(hasFailed ? [] : [...groupsOf(row).flatMap(acls.readsOf), ...layer.reads]),
    ];
    const common = { id, hostId, adoption, reads: [...new Set(reads)] };
    if (bridge === undefined) return { ...common, object: undefined, failure: NO_BRIDGE };
    // Nothing but an operator's release deletes an adopted interface.
    const whenRemoved = adoption ? 'release' : 'shut';
    const port = adoption ? agentPortOf(adoption.port_id) : { ifaceId: id };
    const instance = row.instance ? toServed(row.instance) : undefined;
    const source = { row, acls, layer, isRackSwitch };
    const isMonitored = row.enforcement_mode === 'monitor';
    // A rack switch has neither conntrack nor meters to watch with.
    const watch = isRackSwitch
      ? undefined
      : { isMonitored, isAdopted: !!adoption, isTracked: hasFailed || isTracked(source) };
    const sentWith = (guard: Guard, rulesVersion?: string): HostObject =>
      versioned({ id, name: id, bridge, port, guard, instance, whenRemoved, watch }, rulesVersion);
    if (hasFailed) {
      return { ...common, object: sentWith({ kind: 'shut', reason: 'Its binding failed.' }) };
    }
    const shutAfter = (error: unknown): { object: HostObject; failure: string } => {
      log.error({ err: error, object: reads[0] }, 'Cannot compile an object');
      const cause = error instanceof TooLargeError ? error.message : NOT_COMPILED;
      return {
        object: sentWith({ kind: 'shut', reason: cause }),
        failure: `${cause} Its port is kept shut.`,
      };
    };
    const compileForOldAgent = (): HostObject => {
      try {
        return sentWith(guardForOldAgent(source));
      } catch (error) {
        return shutAfter(error).object;
      }
    };
    try {
      const guard = guardOf(source);
      if (!layer.sent || guard.kind === 'shut') return { ...common, object: sentWith(guard) };
      let fallback: HostObject | undefined;
      const operator = {
        rules: layer.sent,
        forOldAgent: () => (fallback ??= compileForOldAgent()),
      };
      return { ...common, object: sentWith(guard, layer.sent.version), operator };
    } catch (error) {
      return { ...common, ...shutAfter(error) };
    }
  });
}

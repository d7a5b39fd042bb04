import type { BackendName } from '@/lib/compile/backends/backend';
import type { Db, Prisma } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';
import { BINDING_FAILED } from '@/lib/model/schemas/binding';

/** Where an agent enforces an interface. */
export interface AgentPlacement {
  hostId: string;
  hostName: string;
  /** Undefined when its network is not mapped there. */
  bridge: string | undefined;
  /** The agent is that of the host's rack switch. */
  isRackSwitch: boolean;
  /** Its binding failed, and the agent only keeps its port shut. */
  hasFailed: boolean;
}

/** The interfaces, among these, that their bindings give to an agent. */
export async function agentPlacements(
  db: Db,
  interfaces: readonly { id: string; host_name: string }[],
): Promise<Map<string, AgentPlacement>> {
  const ids = interfaces.filter(({ host_name }) => host_name).map(({ id }) => id);
  if (ids.length === 0) return new Map();
  const rows = await kysely(db)
    .selectFrom('interfaces as i')
    .innerJoin('bindings', 'interface_id', 'i.id')
    .innerJoin('hosts', 'hosts.id', 'agent_id')
    .leftJoin('bridge_mappings as mapping', (join) =>
      join.onRef('host_id', '=', 'hosts.id').onRef('mapping.network_id', '=', 'i.network_id'),
    )
    .select([
      'i.id',
      'host_name',
      'hosts.id as hostId',
      'hosts.name as hostName',
      'bridge',
      'vif_type',
    ])
    .where('i.id', '=', anyOf(ids))
    .execute();
  return new Map(
    rows.map(({ id, host_name, hostId, hostName, bridge, vif_type }) => [
      id,
      {
        hostId,
        hostName,
        bridge: bridge ?? undefined,
        isRackSwitch: hostName !== host_name,
        hasFailed: vif_type === BINDING_FAILED,
      },
    ]),
  );
}

/** The same from the other side: selects the interfaces that these hosts' agents are given. */
export function placedOn(...hosts: readonly { name: string }[]): Prisma.InterfaceWhereInput {
  return { binding: { agent: { name: { in: hosts.map(({ name }) => name) } } } };
}

/** An interface with no host is OVN's, to be plugged in on any chassis, if OVN can see its traffic. */
export function backendOf(row: {
  vnic_type: string;
  binding: { backend: string | null } | null;
}): BackendName | null {
  if (row.binding) return row.binding.backend as BackendName | null;
  return row.vnic_type === 'normal' ? 'ovn' : null;
}

/** Selects the interfaces that carry traffic whatever their admin state. */
export async function unshuttable(db: Db): Promise<Prisma.InterfaceWhereInput> {
  const withoutSwitch = { backend: null, vif_type: { not: BINDING_FAILED } };
  return { OR: [{ binding: withoutSwitch }, await passingRackSwitch(db)] };
}

/** Selects the interfaces on which no switch can enforce operator rules. A switch that could shut one sees all its frames, so they are the same. */
export function unfilterable(db: Db): Promise<Prisma.InterfaceWhereInput> {
  return unshuttable(db);
}

/** Selects those that only a rack switch guards, while their NIC lets its functions talk inside it. */
export async function passingRackSwitch(db: Db): Promise<Prisma.InterfaceWhereInput> {
  const wirings = await db.hostWiring.findMany({
    where: { vepa: false, switch_id: { not: null } },
    select: { host_name: true },
  });
  return {
    host_name: { in: wirings.map(({ host_name }) => host_name) },
    binding: { switch_id: { not: null }, depends_on_rules: true },
  };
}

export async function unshuttableAmong(
  db: Db,
  where: Prisma.InterfaceWhereInput,
): Promise<Set<string>> {
  const rows = await db.interface.findMany({
    where: { AND: [where, await unshuttable(db)] },
    select: { id: true },
  });
  return new Set(rows.map(({ id }) => id));
}

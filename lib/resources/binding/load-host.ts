import { isDead } from '@/lib/binding/liveness';
import type { Agent, Host } from '@/lib/binding/model';
import type { Db } from '@/lib/db/database';
import type { Chassis } from '@/lib/model/chassis';

import { vlanFor } from '../networks/segments';

interface AgentRow {
  id: string;
  mappings: { bridge: string }[];
  report: { seen_at: Date | null } | null;
}

/** OVN takes either name in `requested-chassis`. */
export function chassisNamed(all: readonly Chassis[], name: string): Chassis | undefined {
  return all.find(({ hostname }) => hostname === name) ?? all.find((each) => each.name === name);
}

/** A host as the drivers see it. Its switch's `usedByOthers` is all that the switch holds now. */
export async function loadHost(
  db: Db,
  chassis: readonly Chassis[],
  { host_name, network_id }: { host_name: string; network_id: string },
): Promise<Host> {
  const select = {
    id: true,
    mappings: { where: { network_id } },
    report: { select: { seen_at: true } },
  };
  const own = await db.host.findFirst({ where: { name: host_name, rack_switch: null }, select });
  const wiring = await db.hostWiring.findUnique({
    where: { host_name },
    include: { rack_switch: { include: { host: { select } } } },
  });
  const host = {
    chassis: chassisNamed(chassis, host_name),
    agent: own ? toAgent(own) : undefined,
    sriovPhysnets: wiring?.sriov_physnets ?? [],
    isVepa: wiring?.vepa ?? false,
  };
  if (!wiring?.rack_switch || !wiring.switch_physnet) return host;

  const { rack_switch: rack, switch_physnet: physnet } = wiring;
  const rackSwitch = {
    ...toAgent(rack.host),
    physnet,
    vlan: await vlanFor(db, network_id, physnet, rack),
    budget: rack.budget,
    usedByOthers: await entriesOn(db, rack.host_id),
  };
  return { ...host, rackSwitch };
}

export async function entriesOn(db: Db, switchId: string): Promise<number> {
  const where = { switch_id: switchId };
  return (await db.binding.aggregate({ where, _sum: { entries: true } }))._sum.entries ?? 0;
}

function toAgent({ id, mappings, report }: AgentRow): Agent {
  return { hostId: id, bridge: mappings[0]?.bridge, isDead: isDead(report?.seen_at?.getTime()) };
}

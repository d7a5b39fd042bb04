import { z } from 'zod';

import type { Actor } from '@/lib/auth/permissions';
import type { AgentState } from '@/lib/backends/agent-types';
import { isDead } from '@/lib/binding/liveness';
import type { Chassis } from '@/lib/model/chassis';
import type { Read } from '@/lib/model/context';
import { rackSwitchOutput, wiringOutput } from '@/lib/model/schemas/binding';
import { chassisNamed } from '@/lib/resources/binding/load-host';
import { findRackSwitch } from '@/lib/resources/binding/rack-switches';
import { loadWirings, NO_WIRING } from '@/lib/resources/binding/wiring';
import { listHosts } from '@/lib/resources/hosts/read';
import type { Host } from '@/lib/resources/hosts/schema';
import type { Runtime } from '@/lib/runtime';

const driverOnMachine = z.object({
  driver: z.string(),
  id: z.string().describe('Its id among /v2.0/agents'),
  alive: z.boolean(),
  seen_at: z.iso.datetime().nullable(),
  physnets: z.array(z.string()),
});

export const machineOutput = z.object({
  name: z.string(),
  host_id: z.string().nullable().describe('Null unless it has an agent'),
  drivers: z.array(driverOnMachine),
  wiring: wiringOutput,
  rack_switch: rackSwitchOutput
    .extend({ flows: z.int().nullable().describe('In the switch for its interfaces, if known') })
    .nullable(),
});

export type Machine = z.infer<typeof machineOutput>;
export type DriverOnMachine = z.infer<typeof driverOnMachine>;

/** Every name that a driver could bind on or through: chassis, hosts, and declared wirings. */
export async function listMachines(runtime: Runtime, actor: Actor): Promise<Machine[]> {
  const states = await runtime.enforcement.agents.states();
  return runtime.read(actor, async (read) => {
    const hosts = await listHosts(read);
    const wirings = await loadWirings(read.db);
    const allChassis = runtime.enforcement.chassis();
    const names = new Set([
      ...allChassis.map(({ hostname, name }) => hostname || name),
      ...hosts.map(({ name }) => name),
      ...wirings.keys(),
    ]);

    const machines: Machine[] = [];
    for (const name of [...names].sort()) {
      const host = hosts.find((each) => each.name === name);
      const state = host && states.get(host.id);
      const chassis = chassisNamed(allChassis, name);
      const wiring = wirings.get(name) ?? NO_WIRING;
      const rack_switch = host ? await loadSwitch(read, host, state) : null;
      const drivers = [
        ...(chassis ? [onChassis(chassis)] : []),
        ...(host ? [onAgent(rack_switch ? 'tor' : 'openvswitch', host, state)] : []),
      ];
      if (wiring.sriov_physnets.length > 0) {
        const alive = drivers.some((each) => each.alive);
        const sriov = { driver: 'sriovnicswitch', id: `sriov-${name}`, alive, seen_at: null };
        drivers.push({ ...sriov, physnets: wiring.sriov_physnets });
      }
      machines.push({ name, host_id: host?.id ?? null, drivers, wiring, rack_switch });
    }
    return machines;
  });
}

function onChassis({ name, isDead: hasStopped, physnets }: Chassis): DriverOnMachine {
  return { driver: 'ovn', id: name, alive: !hasStopped, seen_at: null, physnets: [...physnets] };
}

function onAgent(driver: string, { id }: Host, state: AgentState | undefined): DriverOnMachine {
  const seenAt = state?.seenAt;
  const alive = !!seenAt && !isDead(seenAt.getTime());
  return { driver, id, alive, seen_at: seenAt?.toISOString() ?? null, physnets: [] };
}

async function loadSwitch(
  { db }: Read,
  host: Host,
  state: AgentState | undefined,
): Promise<Machine['rack_switch']> {
  const stored = await findRackSwitch(db, host.id);
  if (!stored) return null;
  if (!state?.isLive || !state.report) return { ...stored, flows: null };
  const counts = [
    ...Object.values(state.report.objects).map(({ flowCount }) => flowCount),
    ...state.report.bridges.map(({ sharedFlowCount = 0 }) => sharedFlowCount),
  ];
  return { ...stored, flows: counts.reduce((sum, count) => sum + count, 0) };
}

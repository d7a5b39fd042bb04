import { z } from 'zod';

import { denialReason } from '@/lib/auth/permissions';
import { switchReport } from '@/lib/formats/agent-protocol';
import { type ChassisReport, isNamedAfter } from '@/lib/formats/chassis-protocol';
import { authorize, byId, notFound, ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { type AgentPlacement, agentPlacements } from '@/lib/resources/common/placement';
import { chassisAgentOf } from '@/lib/resources/hosts/chassis-agents';
import type { Host } from '@/lib/resources/hosts/schema';
import type { Runtime } from '@/lib/runtime';

const chassisOutput = z.object({
  name: z.string(),
  hostname: z.string(),
  is_served: z.boolean().describe('The host is named after it, so its agent guards and cuts there'),
  problem: z.string().nullable(),
});

export const agentOutput = z.object({
  state: z.enum(['live', 'silent', 'never_connected']),
  seen_at: z.iso.datetime().nullable(),
  refusal: z.string().nullable().describe('Why its last attempt to connect was turned away'),
  chassis: chassisOutput.nullable().describe('The OVN chassis that it last ran on'),
  report: switchReport.nullable().describe('Its last word, which is out of date unless it is live'),
  removals: z
    .array(z.object({ id: z.string(), name: z.string() }))
    .describe('Objects that were deleted or moved away, and whose flows the switch may still hold'),
});

export type HostWithAgent = Host & { agent: z.infer<typeof agentOutput> };

/** Checks no permission: pass only hosts that a service gave. */
export async function withAgents(
  { enforcement }: Runtime,
  hosts: readonly Host[],
): Promise<HostWithAgent[]> {
  const states = await enforcement.agents.states();
  return hosts.map((host) => {
    const { isLive, seenAt, refusal = null, report = null } = states.get(host.id) ?? {};
    const state = isLive ? 'live' : seenAt ? 'silent' : 'never_connected';
    const removals = enforcement.agents.removalsOn(host.id).map(({ id, name }) => ({ id, name }));
    const chassis = report?.chassis ? presentChassis(host, report.chassis) : null;
    const seen_at = seenAt?.toISOString() ?? null;
    return { ...host, agent: { state, seen_at, refusal, chassis, report, removals } };
  });
}

function presentChassis(host: Host, chassis: ChassisReport): z.infer<typeof chassisOutput> {
  const { name, hostname, problem, done } = chassis;
  if (!isNamedAfter(host.name, chassis)) {
    const remedy = `The agent runs on an OVN chassis, and serves it only with the token of a host named ${hostname}.`;
    return { name, hostname, is_served: false, problem: remedy };
  }
  const failure = Object.values(done).find((port) => port.failure)?.failure;
  return { name, hostname, is_served: true, problem: problem ?? failure ?? null };
}

export interface NetworkChoice {
  id: string;
  name: string;
  projectName: string;
}

export async function viewNetworkChoices(read: Read): Promise<NetworkChoice[]> {
  authorize(read, 'hosts:manage');
  const rows = await read.db.network.findMany({
    select: { id: true, name: true, project: { select: { name: true } } },
    orderBy: [{ project: { name: 'asc' } }, { name: 'asc' }],
  });
  return rows.map(({ id, name, project }) => ({ id, name, projectName: project.name }));
}

export interface InterfacePlace {
  isOnAgent: boolean;
  isOnRack: boolean;
  /** On OVN: whether the chassis that it is plugged into has an agent, and one that is at work. */
  chassisAgent: 'live' | 'silent' | 'none';
  /** For operators only. */
  host?: { name: string; placement: AgentPlacement | undefined };
}

export async function viewInterfacePlace(read: Read, id: string): Promise<InterfacePlace> {
  authorize(read, 'policy:read');
  const found = await read.db.interface.findFirst({
    where: { ...byId(id), ...ownedBy(read.actor) },
    include: { adoption: { select: { port_name: true } } },
  });
  const row = found ?? notFound('Interface', id);
  const placement = (await agentPlacements(read.db, [row])).get(row.id);
  const host = denialReason(read.actor, 'hosts:manage')
    ? undefined
    : { name: row.host_name, placement };
  const agent = await chassisAgentOf(read.db, row.adoption?.port_name ?? row.id);
  return {
    isOnAgent: placement !== undefined,
    isOnRack: placement?.isRackSwitch ?? false,
    chassisAgent: !agent ? 'none' : agent.isLive ? 'live' : 'silent',
    host,
  };
}

import { z } from 'zod';

import { denialReason } from '@/lib/auth/permissions';
import { switchReport } from '@/lib/formats/agent-protocol';
import type { Runtime } from '@/lib/runtime';

import { authorize, byId, notFound, ownedBy } from '../access';
import type { Read } from '../context';
import { type AgentPlacement, agentPlacements } from '../hosts/placement';
import type { Host } from '../hosts/schema';

export const agentOutput = z.object({
  state: z.enum(['live', 'silent', 'never_connected']),
  seen_at: z.iso.datetime().nullable(),
  refusal: z.string().nullable().describe('Why its last attempt to connect was turned away'),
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
    const seen_at = seenAt?.toISOString() ?? null;
    return { ...host, agent: { state, seen_at, refusal, report, removals } };
  });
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
  /** For operators only. */
  host?: { name: string; placement: AgentPlacement | undefined };
}

export async function viewInterfacePlace(read: Read, id: string): Promise<InterfacePlace> {
  authorize(read, 'policy:read');
  const found = await read.db.interface.findFirst({
    where: { ...byId(id), ...ownedBy(read.actor) },
  });
  const row = found ?? notFound('Interface', id);
  const placement = (await agentPlacements(read.db, [row])).get(row.id);
  const host = denialReason(read.actor, 'hosts:manage')
    ? undefined
    : { name: row.host_name, placement };
  return { isOnAgent: placement !== undefined, isOnRack: placement?.isRackSwitch ?? false, host };
}

import { z } from 'zod';

import type { Sent } from '@/lib/backends/agent-types';
import type { Status } from '@/lib/backends/types';
import type { PortSecurity } from '@/lib/formats/port-security';
import type { StoredPortSecurity } from '@/lib/resources/port-security/read';
import type { Runtime } from '@/lib/runtime';

export const hostStatusOutput = z.object({
  host: z.string(),
  state: z.string().describe('As in /api/v1/status'),
  reason: z.string(),
  tap: z.string().nullable().describe('These three are null until the agent has confirmed'),
  cookie: z.string().nullable(),
  flowCount: z.int().nullable(),
});

export type ManifestWithStatus = PortSecurity & { status: z.infer<typeof hostStatusOutput> };

/** Checks no permission: pass only objects that a service gave. */
export async function withHostStatus(
  { enforcement }: Runtime,
  objects: readonly StoredPortSecurity[],
): Promise<ManifestWithStatus[]> {
  const statuses = await enforcement.statuses(
    objects.map(({ id }) => ({ kind: 'port_security', id })),
  );
  const sent = await enforcement.agents.sent(objects.map(({ id }) => id));
  return objects.map(({ id, host, manifest }, index) => {
    const { state, reason } = statuses[index] as Status;
    return { ...manifest, status: { host: host.name, state, reason, ...flowFacts(sent.get(id)) } };
  });
}

export function flowFacts(
  sent: Sent | undefined,
): Pick<ManifestWithStatus['status'], 'tap' | 'cookie' | 'flowCount'> {
  const { tap = null, cookie = null, flowCount = null } = sent?.confirmation ?? {};
  return { tap, cookie, flowCount };
}

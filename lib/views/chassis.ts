import { z } from 'zod';

import type { Enforcement } from '@/lib/backends/types';

export const chassisOutput = z.object({
  name: z.string(),
  hostname: z.string(),
  state: z.enum(['current', 'behind', 'departed']),
  ports: z.number().describe('The ports that it holds, or held when it was last seen'),
});

export type ChassisRow = z.infer<typeof chassisOutput>;

/** For operators only. */
export function listChassis(enforcement: Enforcement): ChassisRow[] {
  const row = (
    { name, hostname, interfaces }: { name: string; hostname: string; interfaces: number },
    state: ChassisRow['state'],
  ): ChassisRow => ({ name, hostname, state, ports: interfaces });
  return [
    ...enforcement.chassis().map((each) => row(each, each.isCurrent ? 'current' : 'behind')),
    ...enforcement.departedChassis().map((each) => row(each, 'departed')),
  ].sort((a, b) => a.name.localeCompare(b.name));
}

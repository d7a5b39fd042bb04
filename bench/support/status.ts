import { setTimeout as delay } from 'node:timers/promises';

import type { Client } from '@/e2e/support/client';
import type { Status } from '@/lib/backends/types';

const PATIENCE_MS = 60_000;
const PAUSE_MS = 20;

/** Asks for a security group's status until it is the one wanted. */
export async function untilStatus(
  client: Client,
  groupId: string,
  isWanted: (status: Status) => boolean,
): Promise<void> {
  for (const deadline = performance.now() + PATIENCE_MS; ; await delay(PAUSE_MS)) {
    const status: Status = await client.status('security_group', groupId);
    if (isWanted(status)) return;
    if (performance.now() > deadline) throw new Error(`The status stayed at: ${status.reason}`);
  }
}

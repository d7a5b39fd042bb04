'use server';

import { checkedId, perform } from '@/app/_lib/perform';
import type { ActionResult, Intent } from '@/components/form/result';
import { currentRuntime } from '@/lib/runtime';
import { acceptPort, adoptPorts, releasePorts } from '@/lib/services/adoption/write';

export async function adoptPortsAction(body: unknown, intent?: Intent): Promise<ActionResult> {
  const ovn = await currentRuntime().enforcement.foreignPorts();
  return perform((write) => adoptPorts(write, ovn, body), {
    intent,
    // The toast speaks for all that was saved, so it follows a status only where there is one.
    settle: ([only, second]) => (only && !second ? { kind: 'interface', id: only.id } : undefined),
  });
}

export async function acceptPortAction(
  interfaceId: string,
  body: unknown,
  intent?: Intent,
): Promise<ActionResult> {
  const ovn = await currentRuntime().enforcement.foreignPorts();
  return perform((write) => acceptPort(write, ovn, checkedId(interfaceId), body), {
    intent,
    settle: ({ id }) => ({ kind: 'interface', id }),
  });
}

export async function releasePortAction(
  interfaceId: string,
  intent?: Intent,
): Promise<ActionResult> {
  return perform((write) => releasePorts(write, { interface_ids: [interfaceId] }), { intent });
}

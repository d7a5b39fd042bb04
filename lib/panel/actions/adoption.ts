'use server';

import { acceptPort, adoptPorts, releasePorts } from '@/lib/resources/adoption/write';
import { currentRuntime } from '@/lib/runtime';

import { checkedId, perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

export async function adoptPortsAction(
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  const ovn = await currentRuntime().enforcement.foreignPorts();
  return perform(context, (write) => adoptPorts(write, ovn, body), {
    // The toast speaks for all that was saved, so it follows a status only where there is one.
    settle: ([only, second]) => (only && !second ? { kind: 'interface', id: only.id } : undefined),
  });
}

export async function acceptPortAction(
  interfaceId: string,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  const ovn = await currentRuntime().enforcement.foreignPorts();
  return perform(context, (write) => acceptPort(write, ovn, checkedId(interfaceId), body), {
    settle: ({ id }) => ({ kind: 'interface', id }),
  });
}

export async function releasePortAction(
  interfaceId: string,
  context: ActionContext,
): Promise<ActionResult> {
  const ovn = await currentRuntime().enforcement.foreignPorts();
  return perform(context, (write) => releasePorts(write, ovn, { interface_ids: [interfaceId] }));
}

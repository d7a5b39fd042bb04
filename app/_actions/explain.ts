'use server';

import { performInSteps } from '@/app/_lib/perform';
import type { ActionContext, ActionResult } from '@/components/form/result';
import type { PacketOutcome } from '@/lib/server/settings';
import { sendPacket } from '@/lib/services/explain/send-packet';

export async function sendPacketAction(
  question: unknown,
  context: ActionContext,
): Promise<ActionResult<PacketOutcome>> {
  return performInSteps(context, (runtime, actor) => sendPacket(runtime, actor, question), {
    refresh: false,
  });
}

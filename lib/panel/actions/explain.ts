'use server';

import { sendPacket } from '@/lib/explain/send-packet';
import type { PacketOutcome } from '@/lib/model/settings';

import { performInSteps } from '../perform';
import type { ActionContext, ActionResult } from '../result';

export async function sendPacketAction(
  question: unknown,
  context: ActionContext,
): Promise<ActionResult<PacketOutcome>> {
  return performInSteps(context, (runtime, actor) => sendPacket(runtime, actor, question), {
    refresh: false,
  });
}

'use server';

import { performInSteps } from '@/app/_lib/perform';
import type { ActionResult } from '@/components/form/result';
import { type PacketOutcome, sendPacket } from '@/lib/services/explain/send-packet';

export async function sendPacketAction(question: unknown): Promise<ActionResult<PacketOutcome>> {
  return performInSteps((runtime, actor) => sendPacket(runtime, actor, question), {
    refresh: false,
  });
}

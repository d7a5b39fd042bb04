'use server';

import { checkedId, perform } from '@/app/_lib/perform';
import type { ActionContext, ActionResult } from '@/components/form/result';
import { updateInstance } from '@/lib/services/instances/write';

export async function updateInstanceAction(
  id: string,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => updateInstance(write, checkedId(id), body));
}

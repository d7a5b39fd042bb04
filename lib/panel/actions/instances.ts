'use server';

import { updateInstance } from '@/lib/resources/instances/write';

import { checkedId, perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

export async function updateInstanceAction(
  id: string,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => updateInstance(write, checkedId(id), body));
}

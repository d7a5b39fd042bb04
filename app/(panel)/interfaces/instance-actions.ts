'use server';

import { checkedId, perform } from '@/app/_lib/perform';
import type { ActionResult } from '@/components/form/result';
import { updateInstance } from '@/lib/services/instances/write';

export async function updateInstanceAction(id: string, body: unknown): Promise<ActionResult> {
  return perform((write) => updateInstance(write, checkedId(id), body));
}

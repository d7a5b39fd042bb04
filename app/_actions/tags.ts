'use server';

import { checkedTarget, perform } from '@/app/_lib/perform';
import type { ActionContext, ActionResult } from '@/components/form/result';
import type { Target } from '@/lib/services/context';
import { setTags, type TaggableKind } from '@/lib/services/tags';

export async function setTagsAction(
  kind: TaggableKind,
  target: Target,
  tags: string[],
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => setTags(write, kind, checkedTarget(target), { tags }));
}

'use server';

import type { Target } from '@/lib/model/context';
import { setTags, type TaggableKind } from '@/lib/resources/tags';

import { checkedTarget, perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

export async function setTagsAction(
  kind: TaggableKind,
  target: Target,
  tags: string[],
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => setTags(write, kind, checkedTarget(target), { tags }));
}

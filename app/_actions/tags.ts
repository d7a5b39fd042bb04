'use server';

import { checkedTarget, perform } from '@/app/_lib/perform';
import type { ActionResult } from '@/components/form/result';
import type { Target } from '@/lib/services/context';
import { setTags, type TaggableKind } from '@/lib/services/tags';

export async function setTagsAction(
  kind: TaggableKind,
  target: Target,
  tags: string[],
): Promise<ActionResult> {
  return perform((write) => setTags(write, kind, checkedTarget(target), { tags }));
}

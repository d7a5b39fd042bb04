'use server';

import { checkedTarget, perform } from '@/app/_lib/perform';
import type { ActionContext, ActionResult } from '@/components/form/result';
import { SHARE_ACTION, type SharedKind } from '@/lib/services/shares/schema';
import { createShare, deleteShare } from '@/lib/services/shares/write';

/** `project` is a name, an id, or `*` for every project. */
export async function shareAction(
  kind: SharedKind,
  id: string,
  project: string,
  context: ActionContext,
): Promise<ActionResult> {
  const body = { object_type: kind, object_id: id, action: SHARE_ACTION, target_project: project };
  return perform(context, (write) => createShare(write, body));
}

export async function revokeShareAction(id: string, context: ActionContext): Promise<ActionResult> {
  return perform(context, (write) => deleteShare(write, checkedTarget({ id })));
}

'use server';

import { SHARE_ACTION, type SharedKind } from '@/lib/model/schemas/shares';
import { createShare, deleteShare } from '@/lib/resources/shares/write';

import { checkedTarget, perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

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

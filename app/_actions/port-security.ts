'use server';

import { checkedId, checkedTarget, perform } from '@/app/_lib/perform';
import type { ActionContext, ActionResult } from '@/components/form/result';
import type { Target } from '@/lib/services/context';
import { saveFromEditor } from '@/lib/services/port-security/save-from-editor';
import { deletePortSecurities } from '@/lib/services/port-security/write';

/** With a target it changes that object, and without one it makes a new one. */
export async function savePortSecurityAction(
  hostId: string,
  content: string,
  target: Target | undefined,
  context: ActionContext,
): Promise<ActionResult<string>> {
  return perform(
    context,
    (write) => saveFromEditor(write, checkedId(hostId), content, target && checkedTarget(target)),
    { settle: (id) => ({ kind: 'port_security', id }) },
  );
}

export async function deletePortSecurityAction(
  hostId: string,
  id: string,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(
    context,
    (write) => deletePortSecurities(write, checkedId(hostId), [checkedId(id)]),
    { settle: ([id = '']) => ({ kind: 'port_security', id }), deletes: true, refresh: false },
  );
}

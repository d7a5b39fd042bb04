'use server';

import type { Target } from '@/lib/model/context';
import { deletePortSecurities } from '@/lib/resources/port-security/write';
import { saveFromEditor } from '@/lib/transfer/manifests/save-port-security';

import { checkedId, checkedTarget, perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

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

'use server';

import { checkedTarget, perform } from '@/app/_lib/perform';
import type { ActionContext, ActionResult } from '@/components/form/result';
import type { Subject } from '@/lib/enforce/types';
import type { Target } from '@/lib/services/context';
import { getInterface } from '@/lib/services/interfaces/read';
import { groupsTrusting } from '@/lib/services/interfaces/trusting-groups';
import { createInterface, deleteInterface, updateInterface } from '@/lib/services/interfaces/write';

function subjectOf({ id }: { id: string }): Subject {
  return { kind: 'interface', id };
}

export async function createInterfaceAction(
  body: unknown,
  context: ActionContext,
): Promise<ActionResult<{ id: string }>> {
  return perform(context, (write) => createInterface(write, body), { settle: subjectOf });
}

export async function updateInterfaceAction(
  target: Target,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(
    context,
    async (write) => {
      const checked = checkedTarget(target);
      const before = await getInterface(write, checked.id);
      const { id, security_groups } = await updateInterface(write, checked, body);
      const groups = [...before.security_groups, ...security_groups];
      return { id, trusting: await groupsTrusting(write, groups) };
    },
    {
      settle: subjectOf,
      reaches: ({ trusting }) => trusting.map((id) => ({ kind: 'security_group', id })),
    },
  );
}

export async function deleteInterfaceAction(
  target: Target,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => deleteInterface(write, checkedTarget(target)), {
    refresh: false,
  });
}

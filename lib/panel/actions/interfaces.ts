'use server';

import type { Target } from '@/lib/model/context';
import type { Subject } from '@/lib/model/subject';
import { getInterface } from '@/lib/resources/interfaces/read';
import { groupsTrusting } from '@/lib/resources/interfaces/trusting-groups';
import {
  createInterface,
  deleteInterface,
  updateInterface,
} from '@/lib/resources/interfaces/write';

import { checkedTarget, perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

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

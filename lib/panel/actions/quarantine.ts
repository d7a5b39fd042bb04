'use server';

import type { Target, Write } from '@/lib/model/context';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { liftQuarantine, quarantineInterface } from '@/lib/resources/interfaces/quarantine';
import { subjectsTrusting } from '@/lib/resources/interfaces/trusting-groups';

import { checkedTarget, perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

export async function quarantineAction(
  target: Target,
  body: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return change(context, (write) => quarantineInterface(write, checkedTarget(target), body));
}

export async function liftQuarantineAction(
  target: Target,
  context: ActionContext,
): Promise<ActionResult> {
  return change(context, (write) => liftQuarantine(write, checkedTarget(target)));
}

/** Its addresses leave or rejoin its groups, so whatever trusts those must confirm too. */
function change(
  context: ActionContext,
  work: (write: Write) => Promise<Interface>,
): Promise<ActionResult> {
  return perform(
    context,
    async (write) => {
      const { id, security_groups } = await work(write);
      return { id, trusting: (await subjectsTrusting(write, security_groups)).visible };
    },
    { settle: ({ id }) => ({ kind: 'interface', id }), reaches: ({ trusting }) => trusting },
  );
}

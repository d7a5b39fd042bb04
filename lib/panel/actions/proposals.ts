'use server';

import { applyProposal, enforceMembers } from '@/lib/analysis/proposal/apply';
import type { Target } from '@/lib/model/context';
import { checkedId, checkedTarget, perform } from '@/lib/panel/perform';
import type { ActionContext, ActionResult } from '@/lib/panel/result';

export async function applyProposalAction(
  target: Target,
  additions: unknown,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => applyProposal(write, checkedTarget(target), additions));
}

export async function enforceMembersAction(
  groupId: string,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(context, (write) => enforceMembers(write, checkedId(groupId)));
}

import { changePortsAction } from '@/app/_actions/port-groups';
import type { ActionContext, ActionResult } from '@/components/form/result';
import type { EntryChange } from '@/lib/policy/port-entries';
import type { Target } from '@/lib/services/context';
import { toEntry } from '@/lib/services/port-groups/entries';

/** A change is planned from the entries on the page, so it always goes with their revision. */
export function saveChange(
  target: Target,
  { remove, add }: EntryChange,
  context: ActionContext,
): Promise<ActionResult> {
  return changePortsAction(target, remove.map(toEntry), add.map(toEntry), context);
}

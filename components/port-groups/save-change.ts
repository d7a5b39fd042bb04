import type { Target } from '@/lib/model/context';
import { toEntry } from '@/lib/model/schemas/port-group-entries';
import { changePortsAction } from '@/lib/panel/actions/port-groups';
import type { ActionContext, ActionResult } from '@/lib/panel/result';
import type { EntryChange } from '@/lib/policy/port-entries';

/** A change is planned from the entries on the page, so it always goes with their revision. */
export function saveChange(
  target: Target,
  { remove, add }: EntryChange,
  context: ActionContext,
): Promise<ActionResult> {
  return changePortsAction(target, remove.map(toEntry), add.map(toEntry), context);
}

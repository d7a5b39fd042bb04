'use server';

import { undoEntry } from '@/lib/activity/undo/undo';

import { perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

export async function undoAction(id: string, context: ActionContext): Promise<ActionResult<void>> {
  return perform(context, (write) => undoEntry(write, id), { undoes: id });
}

'use server';

import { perform } from '@/app/_lib/perform';
import type { ActionContext, ActionResult } from '@/components/form/result';
import { undoEntry } from '@/lib/services/undo/undo';

export async function undoAction(id: string, context: ActionContext): Promise<ActionResult<void>> {
  return perform(context, (write) => undoEntry(write, id), { undoes: id });
}

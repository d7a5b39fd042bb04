'use server';

import { perform } from '@/app/_lib/perform';
import type { ActionResult, Intent } from '@/components/form/result';
import { undoEntry } from '@/lib/services/undo/undo';

export async function undoAction(id: string, intent?: Intent): Promise<ActionResult<void>> {
  return perform((write) => undoEntry(write, id), { intent, undoes: id });
}

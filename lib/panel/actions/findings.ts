'use server';

import { applyFix } from '@/lib/analysis/findings/fix';
import type { Subject } from '@/lib/model/subject';
import { deletesGroup } from '@/lib/policy/findings/edits';

import { perform } from '../perform';
import type { ActionContext, ActionResult } from '../result';

export async function applyFixAction(
  findingId: string,
  leavesPage: boolean,
  context: ActionContext,
): Promise<ActionResult> {
  return perform(
    context,
    async (write): Promise<Subject | undefined> => {
      const { subject, fix } = await applyFix(write, findingId);
      return deletesGroup(fix) ? undefined : { kind: subject.kind, id: subject.id };
    },
    { refresh: !leavesPage, settle: (subject) => subject },
  );
}

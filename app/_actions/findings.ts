'use server';

import { perform } from '@/app/_lib/perform';
import type { ActionContext, ActionResult } from '@/components/form/result';
import type { Subject } from '@/lib/enforce/types';
import { deletesGroup } from '@/lib/policy/findings/edits';
import { applyFix } from '@/lib/services/findings/fix';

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

'use client';

import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { hrefOf, OBJECT_KINDS } from '@/components/links/object-link';
import { useActor } from '@/components/session/actor';
import { usePathname } from '@/components/ui/navigation';
import type { ShownFinding } from '@/lib/analysis/findings/present';
import { denialReason } from '@/lib/auth/permissions';
import { applyFixAction } from '@/lib/panel/actions/findings';

export function FixButton({
  id,
  fix,
  subject,
}: Pick<ShownFinding, 'id' | 'subject'> & { fix: NonNullable<ShownFinding['fix']> }): ReactNode {
  const leavesPage = usePathname() === hrefOf(subject.kind, subject.id) && fix.deletesSubject;
  const disabledReason = denialReason(useActor(), 'policy:write');
  return (
    <ConfirmAction
      button={{ size: 'sm', disabledReason }}
      title={`${fix.title}?`}
      confirmLabel="Apply fix"
      success="Fix applied"
      danger={false}
      previewed
      action={(context) => applyFixAction(id, leavesPage, context)}
      thenGoTo={leavesPage ? OBJECT_KINDS[subject.kind].path : undefined}
      details={
        <ol aria-label="Steps" className="list-decimal space-y-1 pl-6 wrap-anywhere text-muted">
          {fix.steps.map((step, index) => (
            <li key={index}>{step}</li>
          ))}
        </ol>
      }
    >
      {fix.title}…
    </ConfirmAction>
  );
}

'use client';

import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { ChangeMap } from '@/components/impact/change-map';
import { FlowCostLine } from '@/components/impact/flow-cost-line';
import { ImpactSummary } from '@/components/impact/impact-summary';
import { ReplaySummary } from '@/components/impact/replay-summary';
import { useActor } from '@/components/session/actor';
import { Notice } from '@/components/ui/notice';
import { CheckboxField } from '@/components/ui/toggles';
import { FailureNotice } from './failure-notice';
import type { ReviewState } from './use-review';

/** Stands above the button that saves: what the change will do, or why it would be refused. */
export function ReviewBox({ review }: { review: ReviewState | undefined }): ReactNode {
  const { projectId } = useActor();
  if (!review) return null;
  const { preview, refusal, isOutdated } = review;
  if (refusal) return <FailureNotice failure={refusal} isForeseen />;
  if (!preview) {
    return (
      <p role="status" className="rounded-md border px-3 py-2.5 text-faint">
        Working out what this opens and closes…
      </p>
    );
  }

  const { impact, maps } = preview;
  return (
    <>
      {review.hasMoved && (
        <Notice tone="warn" title="Something changed since the preview">
          Nothing was saved. This is what the change would do now.
        </Notice>
      )}
      <section
        aria-label="Impact"
        aria-busy={isOutdated}
        className={clsx('overflow-hidden rounded-md border bg-surface', isOutdated && 'saturate-0')}
      >
        <div aria-live="polite" className="px-3 py-2.5">
          <ImpactSummary impact={impact} projectId={projectId} />
          {impact.flows && <FlowCostLine {...impact.flows} />}
        </div>
        <ReplaySummary {...impact} />
        {maps.map((map) => (
          <ChangeMap key={map.coverage.direction} {...map} />
        ))}
      </section>
    </>
  );
}

/** Apart from the box, so that it stays in view however long the preview is. */
export function ConfirmWarnings({ review }: { review: ReviewState | undefined }): ReactNode {
  const warnings = review?.preview?.impact.warnings ?? [];
  if (!review || warnings.length === 0) return null;
  return (
    <Notice tone="warn">
      {warnings.map(({ message }) => (
        <p key={message} className="font-medium">
          {message}
        </p>
      ))}
      <CheckboxField
        name="confirmed"
        label="I understand, and mean to do this"
        value={review.isConfirmed}
        onChange={review.setConfirmed}
        error={review.needsConfirming ? 'Confirm this before you go on.' : undefined}
      />
    </Notice>
  );
}

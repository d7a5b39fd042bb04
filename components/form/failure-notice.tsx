import type { ReactNode } from 'react';

import { ClusterLink } from '@/components/links/balancer-links';
import { ObjectLink, OBJECT_KINDS } from '@/components/links/object-link';
import { Notice } from '@/components/ui/notice';
import type { Blocker } from '@/lib/model/errors';
import type { Failure } from '@/lib/panel/result';

import type { FieldChange } from './changes';
import { LostAccessNotice } from './lost-access-notice';

interface FailureNoticeProps {
  failure: Failure | undefined;
  changedMeanwhile?: readonly FieldChange[];
  /** It comes from a preview, and the user has not tried to save. */
  isForeseen?: boolean;
}

export function FailureNotice({
  failure,
  changedMeanwhile = [],
  isForeseen,
}: FailureNoticeProps): ReactNode {
  // A failure with a preview is shown as that preview.
  if (!failure || failure.preview) return null;
  if (failure.code === 'NoRole' || failure.code === 'SignedOut') {
    return <LostAccessNotice code={failure.code} />;
  }
  if (failure.code === 'RevisionNumberConstraintFailed') {
    if (isForeseen) return null;
    return (
      <Notice tone="warn" title="Someone changed this while you were working">
        {changedMeanwhile.map(({ label, how }) => (
          <p key={label}>
            {label}: <span className="text-ink">{how}</span>
          </p>
        ))}
        <p>Nothing was saved, and your input is kept. Check it, then try again.</p>
      </Notice>
    );
  }
  return (
    <Notice
      tone={isForeseen ? 'warn' : 'danger'}
      title={isForeseen ? 'This would be refused' : undefined}
    >
      <p className="whitespace-pre-line">{failure.message}</p>
      {failure.blockers.length > 0 && (
        <ul aria-label="In the way" className="space-y-1">
          {failure.blockers.map((blocker) => (
            <li key={blocker.id}>
              <BlockerLink {...blocker} />
            </li>
          ))}
        </ul>
      )}
    </Notice>
  );
}

function BlockerLink({ kind, ...object }: Blocker): ReactNode {
  const isCluster = kind === 'cluster';
  return (
    <>
      <span className="text-muted">{isCluster ? 'Cluster' : OBJECT_KINDS[kind].label}</span>{' '}
      {isCluster ? <ClusterLink {...object} /> : <ObjectLink kind={kind} {...object} />}
    </>
  );
}

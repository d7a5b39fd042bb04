'use client';

import { type ReactNode, useState } from 'react';

import { Button, type ButtonLook } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/dialog';
import { useRouter } from '@/components/ui/navigation';
import type { BoundAction } from '@/lib/panel/result';

import { FailureNotice } from './failure-notice';
import { ConfirmWarnings, ReviewBox } from './review-box';
import { useAction } from './use-action';
import { useReview } from './use-review';

interface Confirmation {
  title: string;
  description?: ReactNode;
  confirmLabel: string;
  /** From a server component, a bound action: `deleteThing.bind(null, { id })`. */
  action: BoundAction;
  /** The change can alter traffic, so it is previewed. */
  previewed?: boolean;
  /** The preview is made again when this changes. */
  revision?: number | string;
  success: string;
  /** Where to go afterwards, when the action removes this page's object. */
  thenGoTo?: string;
  danger?: boolean;
  /** Shown under the description. */
  details?: ReactNode;
}

/** Asks, runs the action, and shows a refusal with whatever is in the way. */
export function ConfirmActionDialog({
  action,
  previewed,
  revision,
  success,
  thenGoTo,
  details,
  ...dialog
}: Confirmation & { onClose: () => void }): ReactNode {
  const router = useRouter();
  const { run, isPending, failure } = useAction();
  const { review, save } = useReview(previewed ? `${dialog.title} ${revision}` : undefined, action);
  const isStale = revision !== undefined && failure?.code === 'RevisionNumberConstraintFailed';
  const isRefused = failure && !failure.preview && !isStale;
  const onSuccess = thenGoTo ? () => router.replace(thenGoTo) : dialog.onClose;
  return (
    <ConfirmDialog
      {...dialog}
      pending={isPending}
      waiting={review?.isOutdated}
      onConfirm={() => run(previewed ? save : action, { success, onSuccess })}
    >
      {details}
      <FailureNotice failure={failure} />
      {/* Above the preview, which can be longer than the screen. */}
      <ConfirmWarnings review={review} />
      {!isRefused && <ReviewBox review={review} />}
    </ConfirmDialog>
  );
}

interface ConfirmActionProps extends Confirmation {
  button?: ButtonLook & { 'aria-label'?: string };
  /** The button's content. */
  children: ReactNode;
}

/** A button that opens a `ConfirmActionDialog`. */
export function ConfirmAction({
  button,
  children,
  ...confirmation
}: ConfirmActionProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)}>
        {children}
      </Button>
      {isOpen && <ConfirmActionDialog {...confirmation} onClose={() => setOpen(false)} />}
    </>
  );
}

'use client';

import { type ReactNode, useEffect, useState } from 'react';

import { ConfirmDialog } from './dialog';
import { Modal } from './modal';
import { useRouter } from './navigation';
import { useHref } from './use-href';

/** Leaves the panel's address: for `closeHref`, or else by dropping `panel` and `item`. */
export function useClosePanel(closeHref?: string): () => void {
  const router = useRouter();
  const hrefWith = useHref();
  return () =>
    router.replace(closeHref ?? hrefWith({ panel: undefined, item: undefined }), { scroll: false });
}

interface SidePanelProps {
  title: string;
  description?: ReactNode;
  closeHref?: string;
  /** Whether closing would lose something that the user typed. */
  isDirty?: boolean;
  isWide?: boolean;
  /** Is given the way to close, which asks first when there is something to lose. */
  children: (requestClose: () => void) => ReactNode;
}

/** A page renders this while its address asks for it, so a panel can be linked to and reloaded. */
export function SidePanel({
  title,
  description,
  closeHref,
  isDirty = false,
  isWide,
  children,
}: SidePanelProps): ReactNode {
  const close = useClosePanel(closeHref);
  const [isAsking, setAsking] = useState(false);
  const requestClose = isDirty ? () => setAsking(true) : close;

  useEffect(() => {
    if (!isDirty) return;
    const ask = (event: BeforeUnloadEvent) => event.preventDefault();
    window.addEventListener('beforeunload', ask);
    return () => window.removeEventListener('beforeunload', ask);
  }, [isDirty]);

  return (
    <Modal
      place={isWide ? 'wide' : 'right'}
      title={title}
      description={description}
      onClose={requestClose}
    >
      {children(requestClose)}
      {isAsking && (
        <ConfirmDialog
          title="Discard your changes?"
          description="What you entered has not been saved."
          confirmLabel="Discard"
          cancelLabel="Keep editing"
          onConfirm={close}
          onClose={() => setAsking(false)}
        />
      )}
    </Modal>
  );
}

'use client';

import type { ReactNode } from 'react';

import { Button } from './button';
import { Modal, type ModalProps } from './modal';

export function Dialog({
  footer,
  children,
  ...modal
}: ModalProps & { footer?: ReactNode }): ReactNode {
  return (
    <Modal place="centre" {...modal}>
      <div className="space-y-4 overflow-y-auto px-5 pt-0.5 pb-5 empty:hidden">{children}</div>
      {footer && (
        <div className="flex flex-wrap justify-end gap-2 border-t px-5 py-3">{footer}</div>
      )}
    </Modal>
  );
}

interface ConfirmDialogProps {
  title: string;
  /** What will happen, above all to traffic. */
  description?: ReactNode;
  confirmLabel: string;
  cancelLabel?: string;
  danger?: boolean;
  pending?: boolean;
  waiting?: boolean;
  disabledReason?: string;
  onConfirm: () => void;
  onClose: () => void;
  children?: ReactNode;
}

export function ConfirmDialog({
  confirmLabel,
  cancelLabel = 'Cancel',
  danger = true,
  pending,
  waiting,
  disabledReason,
  onConfirm,
  children,
  ...modal
}: ConfirmDialogProps): ReactNode {
  const footer = (
    <>
      <Button data-autofocus onClick={modal.onClose}>
        {cancelLabel}
      </Button>
      <Button
        variant={danger ? 'danger' : 'primary'}
        pending={pending}
        waiting={waiting}
        disabledReason={disabledReason}
        onClick={onConfirm}
      >
        {confirmLabel}
      </Button>
    </>
  );
  return (
    <Dialog role="alertdialog" footer={footer} {...modal}>
      {children}
    </Dialog>
  );
}

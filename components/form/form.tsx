'use client';

import { clsx } from 'clsx';
import { type ReactNode, useEffect, useRef } from 'react';

import { Button } from '@/components/ui/button';
import { Modal } from '@/components/ui/modal';
import { SidePanel, useClosePanel } from '@/components/ui/side-panel';

import { FailureNotice } from './failure-notice';
import { ConfirmWarnings, ReviewBox } from './review-box';
import type { FormState } from './use-form';

interface FormElementProps {
  form: FormState;
  afterSuccess?: () => void;
  className?: string;
  children: ReactNode;
}

/** The `<form>` of a `useForm`. After a refusal it moves the focus to the first bad field. */
export function FormElement({
  form,
  afterSuccess,
  className,
  children,
}: FormElementProps): ReactNode {
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (form.refusal) element.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [form.refusal]);

  return (
    <form
      ref={element}
      // Keeps the values out of the address if the form is sent before its script has loaded.
      method="post"
      noValidate
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        form.submit(afterSuccess);
      }}
    >
      {children}
    </form>
  );
}

interface FormProps {
  form: FormState;
  submitLabel: string;
  disabledReason?: string;
  danger?: boolean;
  /** What saving will do. It stands right above the button. */
  summary?: ReactNode;
  children: ReactNode;
}

function SubmitButton({
  form,
  submitLabel,
  disabledReason,
  danger,
}: Omit<FormProps, 'children'>): ReactNode {
  return (
    <Button
      type="submit"
      variant={danger ? 'danger' : 'primary'}
      pending={form.isPending}
      waiting={form.review?.isOutdated}
      disabledReason={disabledReason}
    >
      {submitLabel}
    </Button>
  );
}

/** A form that stands in a page, a card or a dialog. */
export function InlineForm({ children, ...props }: FormProps): ReactNode {
  const { form, summary } = props;
  return (
    <FormElement form={form} className="space-y-4">
      {children}
      {summary}
      <ReviewBox review={form.review} />
      <ConfirmWarnings review={form.review} />
      <FailureNotice failure={form.failure} changedMeanwhile={form.changedMeanwhile} />
      <SubmitButton {...props} />
    </FormElement>
  );
}

interface FormPanelProps extends FormProps {
  title: string;
  description?: ReactNode;
  closeHref?: string;
}

/** A form in a side panel. It closes after a success, unless the form has its own `onSuccess`. */
export function FormPanel({
  title,
  description,
  closeHref,
  children,
  ...props
}: FormPanelProps): ReactNode {
  const close = useClosePanel(closeHref);
  return (
    <SidePanel
      title={title}
      description={description}
      closeHref={closeHref}
      isDirty={props.form.isDirty}
      isWide={props.form.isPreviewed}
    >
      {(requestClose) => (
        <ModalForm
          {...props}
          padding="p-5"
          hasColumns={props.form.isPreviewed}
          onCancel={requestClose}
          afterSuccess={close}
        >
          {children}
        </ModalForm>
      )}
    </SidePanel>
  );
}

interface FormDialogProps extends FormProps {
  title: string;
  description?: ReactNode;
  onClose: () => void;
}

/** For a form of a field or two, which needs no address of its own. */
export function FormDialog({
  title,
  description,
  onClose,
  children,
  ...props
}: FormDialogProps): ReactNode {
  return (
    <Modal place="centre" title={title} description={description} onClose={onClose}>
      <ModalForm {...props} padding="px-5 pb-5" onCancel={onClose} afterSuccess={onClose}>
        {children}
      </ModalForm>
    </Modal>
  );
}

interface ModalFormProps extends FormProps {
  padding: string;
  /** Where there is room, the preview stands beside the fields. */
  hasColumns?: boolean;
  onCancel: () => void;
  afterSuccess: () => void;
}

function ModalForm({
  padding,
  hasColumns,
  onCancel,
  afterSuccess,
  children,
  ...props
}: ModalFormProps): ReactNode {
  const { form, summary } = props;
  return (
    <FormElement form={form} afterSuccess={afterSuccess} className="flex min-h-0 grow flex-col">
      <div
        className={clsx(
          'flex grow flex-col overflow-y-auto',
          hasColumns && 'lg:grid lg:grid-cols-2 lg:grid-rows-1 lg:overflow-hidden',
        )}
      >
        <div className={clsx('grow space-y-5', padding, hasColumns && 'lg:overflow-y-auto')}>
          {children}
        </div>
        <div
          className={clsx(
            'space-y-3 px-5 pb-4 empty:hidden',
            hasColumns && 'lg:overflow-y-auto lg:border-l lg:bg-canvas lg:pt-5',
          )}
        >
          {summary}
          <ReviewBox review={form.review} />
          {hasColumns && !form.review && (
            <p className="text-faint max-lg:hidden">
              What the change opens and closes appears here as you type.
            </p>
          )}
        </div>
      </div>
      <div className="max-h-[30dvh] shrink-0 space-y-3 overflow-y-auto border-t px-5 py-3 empty:hidden">
        <ConfirmWarnings review={form.review} />
        <FailureNotice failure={form.failure} changedMeanwhile={form.changedMeanwhile} />
      </div>
      <div className="flex justify-end gap-2 border-t px-5 py-3">
        <Button onClick={onCancel}>Cancel</Button>
        <SubmitButton {...props} />
      </div>
    </FormElement>
  );
}

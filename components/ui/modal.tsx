'use client';

import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactNode, useRef } from 'react';

import { Button } from './button';
import { useReturnFocus } from './use-return-focus';

const PLACES = {
  centre: 'floating inset-x-3 top-[12dvh] mx-auto max-h-[80dvh] max-w-md',
  right:
    'inset-y-0 right-0 z-50 w-full animate-slide-in border-l bg-raised shadow-overlay sm:max-w-lg',
  wide: 'inset-y-0 right-0 z-50 w-full animate-slide-in border-l bg-raised shadow-overlay sm:max-w-lg lg:max-w-[58rem]',
  left: 'inset-y-0 left-0 z-50 w-72 border-r bg-canvas shadow-overlay',
};

const FIRST_FIELD = [
  'input:enabled:not([type=hidden], [aria-hidden])',
  'textarea:enabled',
  'select:enabled',
  '[role=radio][aria-checked=true]',
];

export interface ModalProps {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  role?: 'dialog' | 'alertdialog';
  children: ReactNode;
}

/** What dialogs, side panels and the phone's menu have in common. It is open while rendered. */
export function Modal({
  place,
  title,
  description,
  onClose,
  role = 'dialog',
  children,
}: ModalProps & { place: keyof typeof PLACES }): ReactNode {
  const content = useRef<HTMLDivElement>(null);
  const returnFocus = useReturnFocus();

  function focusFirstField(event: Event): void {
    event.preventDefault();
    const find = (selector: string) => content.current?.querySelector<HTMLElement>(selector);
    (find('[data-autofocus]') ?? find(FIRST_FIELD.join()) ?? content.current)?.focus();
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 bg-scrim" />
        <Dialog.Content
          ref={content}
          role={role}
          {...(description ? {} : { 'aria-describedby': undefined })}
          className={clsx('fixed flex flex-col outline-none', PLACES[place])}
          onOpenAutoFocus={focusFirstField}
          onCloseAutoFocus={returnFocus}
        >
          <div className={clsx('py-4 pr-14 pl-5', place !== 'centre' && 'border-b')}>
            <Dialog.Title className="text-base font-semibold tracking-tight wrap-anywhere">
              {title}
            </Dialog.Title>
            {description && (
              <Dialog.Description asChild>
                <div className="mt-1 wrap-anywhere text-muted">{description}</div>
              </Dialog.Description>
            )}
          </div>
          {children}
          <Button
            variant="ghost"
            size="icon"
            aria-label="Close"
            className="absolute top-3 right-3"
            onClick={onClose}
          >
            <X />
          </Button>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

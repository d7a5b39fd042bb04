import type { ReactNode } from 'react';
import { Toaster } from 'sonner';

const CLASS_NAMES = {
  toast: 'floating w-full py-3 pr-10 pl-4 font-sans text-sm wrap-anywhere',
  title: 'font-medium',
  closeButton:
    'absolute top-2.5 right-2.5 grid size-6 place-items-center rounded border-0! bg-transparent! text-faint! hover:text-ink!',
};

/** At the bottom centre, clear of a side panel's buttons. */
export function Toasts(): ReactNode {
  return (
    <Toaster
      position="bottom-center"
      closeButton
      toastOptions={{ unstyled: true, classNames: CLASS_NAMES }}
      className="z-40!"
    />
  );
}

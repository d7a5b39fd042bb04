import { useState } from 'react';

/**
 * A dialog's `onCloseAutoFocus`. Radix returns focus only to a trigger of its own, and our dialogs
 * are opened by links and keys.
 */
export function useReturnFocus(): (event: Event) => void {
  const [opener] = useState(() => globalThis.document?.activeElement);
  return (event) => {
    event.preventDefault();
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  };
}

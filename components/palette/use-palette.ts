import { useEffect, useState } from 'react';

/** Whether the palette is open. Cmd-K and Ctrl-K open it. */
export function usePalette(): [boolean, (isOpen: boolean) => void] {
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (!(event.metaKey || event.ctrlKey) || event.key.toLowerCase() !== 'k') return;
      event.preventDefault();
      // Over an open form, the palette would lead away from what was typed without asking.
      setOpen(document.querySelector('[role=dialog], [role=alertdialog]') === null);
    }
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);
  return [isOpen, setOpen];
}

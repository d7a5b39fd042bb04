import { type DOMAttributes, type PointerEvent, type RefObject, useRef, useState } from 'react';

/** Fractions of the plot's width. */
export interface Selection {
  left: number;
  right: number;
}

const CLICK_SLACK = 6;

/** Selects a stretch of `plot` by dragging across the element that is given the handlers. */
export function useDrag(
  plot: RefObject<HTMLElement | null>,
  onSelect: (selection: Selection) => void,
): { selection: Selection | undefined; handlers: DOMAttributes<HTMLElement> } {
  const startX = useRef<number>(undefined);
  const [selection, setSelection] = useState<Selection>();

  function selectionTo({ clientX }: PointerEvent): Selection | undefined {
    const box = plot.current?.getBoundingClientRect();
    const start = startX.current;
    if (!box || start === undefined || Math.abs(clientX - start) < CLICK_SLACK) return undefined;
    const fraction = (x: number): number => Math.min(Math.max((x - box.left) / box.width, 0), 1);
    const left = fraction(Math.min(start, clientX));
    const right = fraction(Math.max(start, clientX));
    return left < right ? { left, right } : undefined;
  }

  function stop(): void {
    startX.current = undefined;
    setSelection(undefined);
  }

  return {
    selection,
    handlers: {
      onPointerDown(event) {
        startX.current = event.button === 0 ? event.clientX : undefined;
      },
      onPointerMove(event) {
        if (event.buttons === 0) return stop();
        const current = selectionTo(event);
        // Captured only now, so that a plain click still reaches the mark under it.
        if (current) event.currentTarget.setPointerCapture(event.pointerId);
        setSelection(current);
      },
      onPointerUp(event) {
        const chosen = selectionTo(event);
        stop();
        if (chosen) onSelect(chosen);
      },
      onPointerCancel: stop,
    },
  };
}

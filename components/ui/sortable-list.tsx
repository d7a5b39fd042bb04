'use client';

import { clsx } from 'clsx';
import { GripVertical } from 'lucide-react';
import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useId,
  useRef,
  useState,
} from 'react';

import { buttonClasses } from './button';

export interface SortableItem {
  id: string;
  /** How announcements and its handle name it. */
  label: string;
  content: ReactNode;
}

/** An item, and the index that it is given. */
export interface Move {
  id: string;
  to: number;
}

interface SortableListProps {
  label: string;
  items: readonly SortableItem[];
  /** Without it the order is fixed, and there are no handles. */
  onMove?: (move: Move) => void;
  /** A move that is shown though it is not saved yet. */
  proposed?: Move;
}

export function withMove<Item extends { id: string }>(
  items: readonly Item[],
  { id, to }: Move,
): Item[] {
  const moved = items.filter((item) => item.id === id);
  return items.filter((item) => item.id !== id).toSpliced(to, 0, ...moved);
}

/** A numbered list whose items are dragged by a handle, or moved with the arrow keys. */
export function SortableList({ label, items, onMove, proposed }: SortableListProps): ReactNode {
  const helpId = useId();
  const list = useRef<HTMLOListElement>(null);
  /** During a drag, the middles of the other rows as they were when it began. */
  const middles = useRef<number[]>(undefined);
  const [held, setHeld] = useState<Move>();
  const [announcement, announce] = useState('');

  const shown = held ?? proposed;
  const places = new Map((shown ? withMove(items, shown) : items).map(({ id }, at) => [id, at]));
  const placeText = (index: number): string => `position ${index + 1} of ${items.length}`;
  const offsetOf = (y: number): number => y - (list.current?.getBoundingClientRect().top ?? 0);

  function pickUp(item: SortableItem, from: number): void {
    setHeld({ id: item.id, to: from });
    announce(`Picked up ${item.label}, at ${placeText(from)}.`);
  }

  function carry(handle: HTMLElement, wanted: number): void {
    const to = Math.max(0, Math.min(items.length - 1, wanted));
    if (!held || held.to === to) return;
    setHeld({ ...held, to });
    announce(`Moved to ${placeText(to)}.`);
    requestAnimationFrame(() => handle.scrollIntoView({ block: 'nearest' }));
  }

  function release(from: number, isDropped: boolean): void {
    middles.current = undefined;
    if (!held) return;
    setHeld(undefined);
    if (!isDropped || held.to === from) return announce(`Left at ${placeText(from)}.`);
    announce(`Dropped at ${placeText(held.to)}.`);
    onMove?.(held);
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>, item: SortableItem, from: number): void {
    const at = held?.to ?? from;
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: Infinity }[event.key];
    if (event.key === 'Escape') release(from, false);
    if (to === undefined || held?.id !== item.id) return;
    event.preventDefault();
    carry(event.currentTarget, to);
  }

  function onPointerDown(event: PointerEvent<HTMLElement>, item: SortableItem, from: number): void {
    if (event.button !== 0) return;
    event.currentTarget.focus();
    event.currentTarget.setPointerCapture(event.pointerId);
    middles.current = [...(list.current?.children ?? [])]
      .toSpliced(from, 1)
      .map((row) => row.getBoundingClientRect())
      .map(({ top, height }) => offsetOf(top + height / 2));
    pickUp(item, from);
  }

  function onPointerMove({ clientY, currentTarget }: PointerEvent<HTMLElement>): void {
    const y = offsetOf(clientY);
    if (middles.current) carry(currentTarget, middles.current.filter((each) => each < y).length);
  }

  const handleOf = (item: SortableItem, from: number): ReactNode => (
    <button
      type="button"
      aria-label={`Move ${item.label}`}
      aria-describedby={helpId}
      aria-pressed={held?.id === item.id}
      className={buttonClasses({
        variant: 'ghost',
        size: 'icon-sm',
        className: '-ml-2 cursor-grab touch-none aria-pressed:cursor-grabbing',
      })}
      // A click without a count comes from Space, Enter or a screen reader.
      onClick={({ detail }) => {
        if (detail > 0) return;
        if (held) release(from, true);
        else pickUp(item, from);
      }}
      onKeyDown={(event) => onKeyDown(event, item, from)}
      onPointerDown={(event) => onPointerDown(event, item, from)}
      onPointerMove={onPointerMove}
      onPointerUp={() => release(from, true)}
      onPointerCancel={() => release(from, false)}
      onBlur={() => held?.id === item.id && release(from, false)}
    >
      <GripVertical />
    </button>
  );

  const isSortable = onMove !== undefined && items.length > 1;
  return (
    <>
      <ol ref={list} aria-label={label} className="-mt-px flex flex-col">
        {items.map((item, index) => (
          <li
            key={item.id}
            // Moving the element itself would take the focus and the pointer from its handle.
            style={shown && { order: places.get(item.id) }}
            className={clsx(
              'flex items-start gap-2 border-t py-2 pr-2 pl-4',
              shown?.id === item.id && 'bg-hover select-none',
            )}
          >
            {isSortable && handleOf(item, index)}
            <span aria-hidden className="min-w-4 font-mono text-xs leading-6 text-faint">
              {(places.get(item.id) ?? index) + 1}
            </span>
            {item.content}
          </li>
        ))}
      </ol>
      {isSortable && (
        <>
          <p id={helpId} hidden>
            Press Space to pick it up, the up and down arrows to move it, and Space to drop it.
            Escape puts it back.
          </p>
          <p aria-live="assertive" className="sr-only">
            {announcement}
          </p>
        </>
      )}
    </>
  );
}

import { clsx } from 'clsx';
import type { ReactNode } from 'react';

export type Mark = 'all' | 'some' | 'closed' | 'none';

const MARKS: Record<Mark, { label: string; look: string }> = {
  all: { label: 'Open for all members', look: 'size-2.5 rounded-xs bg-current' },
  some: { label: 'Open for some', look: 'size-2.5 rounded-xs border-[1.5px] border-current' },
  closed: { label: 'Closed', look: 'size-1 rounded-full bg-faint/60' },
  none: { label: 'No two interfaces', look: 'h-px w-2.5 bg-faint/60' },
};

/** Shape carries the meaning; the colour, which it inherits, tells only the exposure. */
export function CellMark({ mark }: { mark: Mark }): ReactNode {
  return <span className={clsx('inline-block shrink-0 align-middle', MARKS[mark].look)} />;
}

export function MarkLegend(): ReactNode {
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-4 gap-y-1 text-xs text-faint">
      {Object.entries(MARKS).map(([mark, { label }]) => (
        <li key={mark} className="flex items-center gap-1.5">
          <span className="flex text-exposure-group">
            <CellMark mark={mark as Mark} />
          </span>
          {label}
        </li>
      ))}
    </ul>
  );
}

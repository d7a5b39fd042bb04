import { clsx } from 'clsx';
import { memo, type ReactNode } from 'react';

import type { Cell, Party } from '@/lib/views/reachability';

import { CellMark } from './cell-mark';
import { brief, cellText, partyName } from './wording';

interface MatrixRowProps {
  from: Party;
  parties: readonly Party[];
  cells: readonly (Cell | null)[];
  /** The column that takes the focus, if it is in this row. */
  activeColumn: number | undefined;
  /** Only a mark in each cell, to fit many groups. */
  isDense: boolean;
}

/** Memoised, so that moving among 10,000 cells draws two rows again. */
export const MatrixRow = memo(function MatrixRow({
  from,
  parties,
  cells,
  activeColumn,
  isDense,
}: MatrixRowProps): ReactNode {
  return (
    <tr className="group [&>td]:cursor-pointer [&>td]:border-r [&>td]:border-b [&>td]:-outline-offset-2 [&>td]:hover:bg-hover">
      <th
        scope="row"
        className="sticky left-0 z-10 border-r border-b bg-sunken px-3 text-left font-medium group-focus-within:bg-hover group-hover:bg-hover"
      >
        <span className="flex items-baseline justify-between gap-2">
          <span
            title={partyName(from)}
            className="max-sm:py-0.5 max-sm:text-xs max-sm:wrap-anywhere sm:truncate"
          >
            {partyName(from)}
          </span>{' '}
          {from.kind !== 'internet' && (
            <span className="text-xs font-normal text-faint tabular-nums">{from.memberCount}</span>
          )}
        </span>
      </th>
      {parties.map((to, column) => {
        const cell = cells[column] ?? null;
        const label = `${partyName(from)} to ${partyName(to)}: ${cellText(cell)}`;
        return (
          <td
            key={to.id}
            tabIndex={column === activeColumn ? 0 : -1}
            aria-label={label}
            title={label}
            className={clsx(
              isDense ? 'h-7' : 'h-14 px-2',
              from.kind === 'internet' ? 'text-exposure-public' : 'text-exposure-group',
              cell?.all && 'bg-current/8',
              (isDense || !(cell?.all ?? cell?.some)) && 'text-center',
            )}
          >
            <Content cell={cell} isDense={isDense} />
          </td>
        );
      })}
    </tr>
  );
});

function Content({ cell, isDense }: { cell: Cell | null; isDense: boolean }): ReactNode {
  if (!cell) return <CellMark mark="none" />;
  if (!cell.all && !cell.some) return <CellMark mark="closed" />;
  if (isDense) return <CellMark mark={cell.all ? 'all' : 'some'} />;
  return (['all', 'some'] as const).map(
    (mark) =>
      cell[mark] && (
        <span key={mark} className="flex items-baseline gap-1.5">
          <CellMark mark={mark} />
          <span
            className={clsx(
              'font-mono text-xs',
              mark === 'all' ? 'text-ink' : 'text-muted',
              cell.all && cell.some ? 'truncate' : 'line-clamp-2',
            )}
          >
            {brief(cell[mark].text)}
          </span>
        </span>
      ),
  );
}

'use client';

import { clsx } from 'clsx';
import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useState } from 'react';

import { useRouter } from '@/components/ui/navigation';
import { useHref } from '@/components/ui/use-href';
import type { Reachability } from '@/lib/views/reachability';

import { MatrixRow } from './matrix-row';
import { type Place, placeAfterKey } from './move-in-grid';
import { partyName } from './wording';

const MOST_WITH_TEXT = 12;
const COLUMN_REM = { dense: 1.75, wide: 8.5 };

/** One stop for the Tab key; the arrows move within it, and Enter opens a cell. */
export function Matrix({ parties, cells }: Pick<Reachability, 'parties' | 'cells'>): ReactNode {
  const router = useRouter();
  const hrefWith = useHref();
  const [focused, setFocused] = useState<Place>();
  const size = parties.length;
  const active =
    focused && Math.max(focused.row, focused.column) < size ? focused : { row: 0, column: 0 };
  const isDense = size > MOST_WITH_TEXT;

  function open(place: Place | undefined): void {
    if (!place) return;
    const ids = { from: parties[place.row]?.id, to: parties[place.column]?.id };
    router.push(hrefWith(ids), { scroll: false });
  }

  function onKeyDown(event: KeyboardEvent<HTMLTableSectionElement>): void {
    const place = placeOf(event);
    if (!place || event.altKey || event.metaKey) return;
    const next = placeAfterKey(place, event.key, size);
    if (next) event.currentTarget.rows[next.row]?.cells[next.column + 1]?.focus();
    else if (event.key === 'Enter' || event.key === ' ') open(place);
    else return;
    event.preventDefault();
  }

  return (
    <div className="isolate max-h-[65dvh] scroll-pt-36 scroll-pl-(--names) overflow-auto [--names:10.5rem] sm:max-h-[75dvh] sm:[--names:12rem]">
      <table
        role="grid"
        aria-label="Reachability"
        style={{
          width: `calc(var(--names) + ${size * COLUMN_REM[isDense ? 'dense' : 'wide']}rem)`,
        }}
        className={clsx(
          '-mr-px -mb-px table-fixed border-separate border-spacing-0',
          !isDense && 'min-w-full',
        )}
      >
        <thead className="sticky top-0 z-20 text-xs *:*:border-r *:*:border-b *:*:bg-sunken">
          <tr>
            <th
              scope="col"
              className="sticky left-0 z-10 w-(--names) px-3 py-2 text-left align-bottom font-normal text-faint"
            >
              From ↓ to →
            </th>
            {parties.map((party) => (
              <th
                key={party.id}
                scope="col"
                title={partyName(party)}
                className={clsx('py-2 align-bottom font-medium', !isDense && 'px-2')}
              >
                <span
                  className={clsx(
                    'truncate text-left',
                    isDense
                      ? 'inline-block max-h-32 rotate-180 align-bottom [writing-mode:vertical-rl]'
                      : 'block',
                  )}
                >
                  {partyName(party)}
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody
          onFocus={(event) => setFocused(placeOf(event))}
          onClick={(event) => open(placeOf(event))}
          onKeyDown={onKeyDown}
        >
          {parties.map((from, row) => (
            <MatrixRow
              key={from.id}
              from={from}
              parties={parties}
              cells={cells[row] ?? []}
              activeColumn={row === active.row ? active.column : undefined}
              isDense={isDense}
            />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function placeOf({ target }: SyntheticEvent): Place | undefined {
  const cell = target instanceof Element ? target.closest('td') : null;
  const row = cell?.closest('tr');
  return cell && row ? { row: row.sectionRowIndex, column: cell.cellIndex - 1 } : undefined;
}

import { clsx } from 'clsx';
import type { ReactNode } from 'react';

import type { TableQuery } from '@/lib/model/table-query';

import { Link } from './link';
import { SortLink } from './table-controls';

const HIDDEN_BELOW = {
  sm: 'max-sm:hidden',
  md: 'max-md:hidden',
  lg: 'max-lg:hidden',
  xl: 'max-xl:hidden',
};

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** The `sort` parameter that orders by this column. */
  sort?: string;
  hideHeader?: boolean;
  hideBelow?: keyof typeof HIDDEN_BELOW;
  align?: 'right';
  className?: string;
}

export interface TableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  query?: TableQuery;
}

function classesOf<Row>({ hideBelow, align }: Column<Row>): string {
  return clsx(
    'px-1.5 first:pl-4 last:pr-4 sm:px-3',
    hideBelow && HIDDEN_BELOW[hideBelow],
    align ? 'text-right' : 'text-left',
  );
}

/** The bare table, for a card. `DataTable` adds the frame, the filter and the pages. */
export function Table<Row extends { id: string }>({
  label,
  columns,
  rows,
  query,
}: TableProps<Row>): ReactNode {
  return (
    <div className="relative overflow-x-auto">
      <table aria-label={label} className="w-full">
        <thead>
          <tr className="bg-sunken text-xs text-faint">
            {columns.map((column) => {
              const order = query && query.sort === column.sort ? query.order : undefined;
              return (
                <th
                  key={column.header}
                  scope="col"
                  aria-sort={order && (order === 'asc' ? 'ascending' : 'descending')}
                  className={clsx('h-8 font-medium whitespace-nowrap', classesOf(column))}
                >
                  {query && column.sort ? (
                    <SortLink sort={column.sort} order={order}>
                      {column.header}
                    </SortLink>
                  ) : (
                    <span className={clsx(column.hideHeader && 'sr-only')}>{column.header}</span>
                  )}
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.id} className="border-t hover:bg-sunken">
              {columns.map((column) => (
                <td
                  key={column.header}
                  className={clsx('h-10 py-1.5', classesOf(column), column.className)}
                >
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface NameCellProps {
  href: string;
  name: string;
  description?: string;
  /** Badges that follow the name. */
  children?: ReactNode;
}

export function NameCell({ href, name, description, children }: NameCellProps): ReactNode {
  return (
    <div className="max-w-sm min-w-20 py-0.5 sm:min-w-24">
      <div className="flex flex-wrap items-center gap-x-2">
        <Link
          href={href}
          className="rounded-xs font-medium wrap-anywhere underline-offset-3 hover:underline"
        >
          {name}
        </Link>
        {children}
      </div>
      {description && (
        <p className="line-clamp-1 text-xs wrap-anywhere text-faint">{description}</p>
      )}
    </div>
  );
}

import type { ReactNode } from 'react';

import { PAGE_SIZE, type TablePage } from '@/lib/model/table-query';

import { EmptyState } from './empty-state';
import { Table, type TableProps } from './table';
import { FilterInput, Pager } from './table-controls';

/** Up to this many rows are taken in at a glance, so a card offers no filter for them. */
const GLANCE = 10;

interface DataTableProps<Row> extends Pick<TableProps<Row>, 'label' | 'columns'> {
  page: TablePage<Row>;
  /** What the filter looks at, such as "Filter by name or port". */
  filterHint: string;
  /** Shown when there are no rows even without a filter. */
  empty: ReactNode;
}

/** A table that the server sorts, filters and pages, by `sort`, `q` and `page` in the address. */
export function DataTable<Row extends { id: string }>({
  toolbar,
  ...props
}: DataTableProps<Row> & { toolbar?: ReactNode }): ReactNode {
  const { total, query } = props.page;
  if (total === 0 && query.q === '') return <div className="rounded-lg border">{props.empty}</div>;
  return (
    <div className="space-y-3">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <FilterInput label={props.filterHint} applied={query.q} />
        {toolbar}
      </div>
      <div className="overflow-hidden rounded-lg border">
        <Rows {...props} />
      </div>
    </div>
  );
}

/** A `DataTable` for the inside of a flush card. */
export function CardTable<Row extends { id: string }>(props: DataTableProps<Row>): ReactNode {
  const { total, query } = props.page;
  if (total === 0 && query.q === '') return props.empty;
  return (
    <>
      {(total > GLANCE || query.q !== '') && (
        <div className="border-b p-2">
          <FilterInput label={props.filterHint} applied={query.q} />
        </div>
      )}
      <Rows {...props} />
    </>
  );
}

function Rows<Row extends { id: string }>({
  label,
  columns,
  page: { rows, total, query },
}: DataTableProps<Row>): ReactNode {
  if (total === 0) return <EmptyState title="No results">No row matches “{query.q}”.</EmptyState>;
  return (
    <>
      <Table label={label} columns={columns} rows={rows} query={query} />
      {total > PAGE_SIZE && <Pager page={query.page} pageSize={PAGE_SIZE} total={total} />}
    </>
  );
}

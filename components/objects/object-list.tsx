import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';

import { hrefOf, OBJECT_KINDS, type PageKind } from '@/components/links/object-link';
import { StatusBadge } from '@/components/status/status-badge';
import { TagList } from '@/components/tags/tag-list';
import { PanelButton } from '@/components/ui/button';
import { DataTable } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { RelativeTime } from '@/components/ui/relative-time';
import { type Column, NameCell } from '@/components/ui/table';
import { Tabs } from '@/components/ui/tabs';
import { nameOf } from '@/components/ui/text';
import type { Status } from '@/lib/backends/types';
import type { Listing } from '@/lib/views/listing';
import type { ObjectSummary } from '@/lib/views/summary';

const SCOPE_LABELS = { mine: 'This project', shared: 'Shared with me', all: 'All projects' };

type ListedRow = ObjectSummary & { status: Status | undefined };

interface ObjectListProps<Row> {
  kind: PageKind;
  description: string;
  listing: Listing<Row>;
  /** Those between the name and the status. */
  columns: readonly Column<NoInfer<Row>>[];
  /** A badge that follows the name. */
  mark?: (row: NoInfer<Row>) => ReactNode;
  filterHint: string;
  /** What having none means. */
  whenEmpty: string;
}

/** The page that lists one kind of object. Its New button opens `?panel=new`. */
export function ObjectList<Row extends ListedRow>(props: ObjectListProps<Row>): ReactNode {
  const { kind, listing } = props;
  const { label, plural, Icon } = OBJECT_KINDS[kind];
  const tabs = listing.scopes.map(({ scope, count }) => ({
    id: scope,
    label: SCOPE_LABELS[scope],
    count,
  }));

  const empty =
    listing.scope === 'shared' ? (
      <EmptyState icon={<Icon />} title="Nothing is shared with this project">
        {plural} that other projects share appear here. Your rules can use them, and follow their
        owner’s changes.
      </EmptyState>
    ) : (
      <EmptyState
        icon={<Icon />}
        title={`No ${plural.toLowerCase()} yet`}
        action={
          <PanelButton panel="new" disabledReason={listing.createDenial}>
            Create the first
          </PanelButton>
        }
      >
        {props.whenEmpty}
      </EmptyState>
    );

  return (
    <>
      <PageHeader
        title={plural}
        description={props.description}
        actions={
          <PanelButton panel="new" variant="primary" disabledReason={listing.createDenial}>
            <Plus /> New {label.toLowerCase()}
          </PanelButton>
        }
      />
      {tabs.length > 1 && <Tabs label="Owner" tabs={tabs} current={listing.scope} />}
      <DataTable
        key={listing.scope}
        label={plural}
        page={listing}
        columns={columnsOf(props)}
        filterHint={props.filterHint}
        empty={empty}
      />
    </>
  );
}

function columnsOf<Row extends ListedRow>({
  kind,
  listing,
  columns,
  mark,
}: ObjectListProps<Row>): Column<Row>[] {
  const owner: Column<Row> = { header: 'Project', hideBelow: 'sm', cell: (row) => row.projectName };
  return [
    {
      header: 'Name',
      sort: 'name',
      cell: (row) => (
        <NameCell href={hrefOf(kind, row.id)} name={nameOf(row)} description={row.description}>
          {mark?.(row)}
          <span className="max-md:hidden">
            <TagList tags={row.tags} limit={2} />
          </span>
        </NameCell>
      ),
    },
    ...(listing.scope === 'mine' ? [] : [owner]),
    ...columns,
    {
      header: 'Status',
      className: 'w-0',
      cell: (row) => <StatusBadge subject={{ kind, id: row.id }} initial={row.status} />,
    },
    {
      header: 'Changed',
      sort: 'changed',
      hideBelow: 'xl',
      align: 'right',
      className: 'w-32 text-faint',
      cell: (row) => <RelativeTime date={row.updated_at} />,
    },
  ];
}

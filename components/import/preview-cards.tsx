import type { ReactNode } from 'react';

import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import type { Column } from '@/components/ui/table';
import { counted } from '@/components/ui/text';
import type { ImportSummary } from '@/lib/transfer/import/schema';

import { LongTable } from './long-table';

type Group = ImportSummary['groups'][number];

export function GroupsCard({ groups }: Pick<ImportSummary, 'groups'>): ReactNode {
  if (groups.length === 0) return null;
  const count = (header: string, key: 'create' | 'remove' | 'unlisted'): Column<Group>[] => {
    if (key !== 'create' && groups.every((group) => group[key] === 0)) return [];
    const cell = (group: Group): string => group[key].toLocaleString('en-US');
    return [{ header, cell, align: 'right', className: 'tabular-nums' }];
  };
  const name = (group: Group): ReactNode => (
    <span className="flex flex-wrap items-center gap-x-2 font-medium wrap-anywhere">
      {group.name}
      <Badge tone={group.is_new ? 'ok' : 'neutral'}>{group.is_new ? 'New' : 'Exists'}</Badge>
    </span>
  );
  return (
    <Card title="Groups" description={counted(groups.length, 'security group')} flush>
      <LongTable
        label="Groups"
        rows={groups.map((group, index) => ({ ...group, id: String(index) }))}
        columns={[
          { header: 'Name', cell: name },
          ...count('New rules', 'create'),
          ...count('Removed', 'remove'),
          ...count('Kept, not in file', 'unlisted'),
        ]}
      />
    </Card>
  );
}

export function ReportCard({
  report,
  skippedAs = 'Left out',
}: Pick<ImportSummary, 'report'> & { skippedAs?: string }): ReactNode {
  if (report.length === 0) return null;
  const skipped = report.filter(({ level }) => level === 'skipped');
  const warnings = report.filter(({ level }) => level === 'warning');
  const description = `${skipped.length.toLocaleString('en-US')} ${skippedAs.toLowerCase()}, ${counted(warnings.length, 'warning')}`;
  return (
    <Card title="Report" description={description} flush>
      <LongTable
        label="Report"
        rows={[...skipped, ...warnings].map((note, index) => ({ ...note, id: String(index) }))}
        columns={[
          {
            header: 'Where',
            className: 'w-28 sm:w-56',
            cell: ({ place, level }) => (
              <span className="flex flex-wrap items-center gap-x-2 wrap-anywhere">
                <Badge tone={level === 'skipped' ? 'danger' : 'warn'}>
                  {level === 'skipped' ? skippedAs : 'Warning'}
                </Badge>
                {place}
              </span>
            ),
          },
          { header: 'Why', cell: (note) => note.message, className: 'wrap-anywhere text-muted' },
        ]}
      />
    </Card>
  );
}

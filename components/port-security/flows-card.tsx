import type { ReactNode } from 'react';

import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy';
import { Notice } from '@/components/ui/notice';
import { type Column, Table } from '@/components/ui/table';
import { counted } from '@/components/ui/text';

import { type FlowRow, flowRows } from './flow-rows';

const NUMBER = 'w-0 align-top text-xs leading-5 text-faint tabular-nums';

const COLUMNS: Column<FlowRow>[] = [
  { header: 'Table', className: NUMBER, cell: ({ table }) => table },
  { header: 'Priority', className: NUMBER, cell: ({ priority }) => priority },
  {
    header: 'Match and actions',
    className: 'font-mono text-xs leading-5 wrap-anywhere',
    cell: ({ match, actions }) => (
      <>
        <p>{match}</p>
        <p className="text-faint">{actions}</p>
      </>
    ),
  },
];

export function FlowsCard({
  flows,
  total,
}: {
  flows: string[] | Error;
  total: number | null;
}): ReactNode {
  if (flows instanceof Error)
    return (
      <Notice tone="warn" title="The flows cannot be read">
        {flows.message}
      </Notice>
    );
  if (flows.length === 0) return <Notice>The switch holds no flows for it.</Notice>;
  const part =
    total !== null && total > flows.length
      ? `The first ${counted(flows.length, 'flow')}`
      : 'All of them';
  return (
    <Card
      title="Flows"
      description={`${part}, as the switch holds them now`}
      actions={<CopyButton label="flows" text={flows.join('\n')} />}
      flush
    >
      <Table label="Flows" columns={COLUMNS} rows={flowRows(flows)} />
    </Card>
  );
}

import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { type Column, Table } from '@/components/ui/table';
import { allowedByText, type CaptionedCoverage, exceptText } from '@/lib/policy/coverage/captions';
import { Causes } from './causes';
import type { Mark, PictureRow } from './picture';
import { usedText } from './used';
import { EXPOSURE_NAMES, familiesText, KIND_NAMES } from './wording';

const RULES_SHOWN = 20;
const TONES = {
  inherited: 'neutral',
  opens: 'ok',
  closes: 'danger',
  overridden: 'danger',
  limited: 'warn',
} as const;

interface Entry extends PictureRow {
  id: string;
  mark: Mark;
}

interface CoverageTableProps extends CaptionedCoverage {
  label: string;
  rows: readonly PictureRow[];
}

export function CoverageTable({ label, rows, coverage, captions }: CoverageTableProps): ReactNode {
  const entries = rows.flatMap((row) =>
    row.lines.flatMap((line) => line.marks.map((mark) => ({ ...row, id: mark.key, mark }))),
  );
  const columns: Column<Entry>[] = [
    {
      header: coverage.direction === 'ingress' ? 'From' : 'To',
      className: 'min-w-28 align-top',
      cell: ({ row, name }) => (
        <>
          <p className="wrap-anywhere">{name}</p>
          <p className="text-xs text-faint">
            {EXPOSURE_NAMES[row.exposure]} · {familiesText(row)}
          </p>
          <p className="text-xs wrap-anywhere text-muted">{allowedByText(row, captions)}</p>
          <p className="text-xs wrap-anywhere text-danger">{exceptText(row, captions)}</p>
        </>
      ),
    },
    {
      header: 'Traffic',
      className: 'align-top',
      cell: ({ mark }) => (
        <div className="flex flex-wrap gap-x-2">
          <span
            className={clsx('font-mono', mark.kind === 'overridden' && 'text-muted line-through')}
          >
            {mark.text}
          </span>{' '}
          {mark.kind !== 'own' && <Badge tone={TONES[mark.kind]}>{KIND_NAMES[mark.kind]}</Badge>}{' '}
          {mark.usedPorts && <Badge>{usedText(mark)}</Badge>}
        </div>
      ),
    },
    {
      header: 'Rules',
      className: 'min-w-36 align-top',
      cell: ({ mark }) => <Causes mark={mark} captions={captions} limit={RULES_SHOWN} linked />,
    },
  ];
  return <Table label={label} columns={columns} rows={entries} />;
}

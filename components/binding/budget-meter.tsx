import { clsx } from 'clsx';
import type { ReactNode } from 'react';

import { counted } from '@/components/ui/text';
import type { Machine } from '@/lib/views/machines';

const NEARLY_FULL = 0.9;

export function BudgetMeter(rack: NonNullable<Machine['rack_switch']>): ReactNode {
  const { entries, budget, flows } = rack;
  const share = budget === 0 ? 1 : entries / budget;
  return (
    <div className="max-w-56 min-w-32 space-y-1 py-0.5">
      <p className="tabular-nums">
        {entries} of {counted(budget, 'entry', 'entries')}
        <span className="text-faint">
          , {flows === null ? 'flows unknown' : counted(flows, 'flow')}
        </span>
      </p>
      <div aria-hidden className="h-1 overflow-hidden rounded-full bg-hover">
        <div
          className={clsx('h-full', share >= NEARLY_FULL ? 'bg-warn' : 'bg-ok')}
          style={{ width: `${share * 100}%` }}
        />
      </div>
    </div>
  );
}

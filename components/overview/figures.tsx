import { clsx } from 'clsx';
import type { ReactNode } from 'react';

export interface Figure {
  label: string;
  value: number;
  outOf?: number;
  /** The colour that a value above zero takes. */
  tone?: 'text-exposure-public' | 'text-warn';
}

export function Figures({ figures }: { figures: readonly Figure[] }): ReactNode {
  return (
    <dl className="grid grid-cols-3 divide-x rounded-lg border bg-surface">
      {figures.map(({ label, value, outOf, tone }) => (
        <div key={label} className="flex flex-col justify-between gap-1 px-4 py-3">
          <dt className="text-xs text-faint">{label}</dt>
          <dd>
            <span className={clsx('text-2xl font-semibold tabular-nums', value > 0 && tone)}>
              {value.toLocaleString('en-US')}
            </span>
            {outOf !== undefined && (
              <span className="text-faint"> of {outOf.toLocaleString('en-US')}</span>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}

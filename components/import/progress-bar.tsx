import type { ReactNode } from 'react';

import type { ImportProgress } from '@/lib/transfer/import/schema';
import { describeProgress } from '@/lib/transfer/import/wording';

import type { ImportState } from './use-import';

export function ProgressBar({ isSaving, progress }: NonNullable<ImportState['work']>): ReactNode {
  const label = isSaving ? 'Importing' : 'Previewing';
  const text = progress ? describeProgress(progress) : 'Reading the file';
  const percent = percentOf(progress);
  return (
    <div className="min-w-0 grow basis-48">
      <p className="mb-1 text-xs text-faint tabular-nums">
        {label}: {text}
      </p>
      <div
        role="progressbar"
        aria-label={label}
        aria-valuenow={percent}
        aria-valuetext={text}
        className="h-1 overflow-hidden rounded-full bg-hover"
      >
        <div className="h-full bg-ink transition-[width]" style={{ width: `${percent}%` }} />
      </div>
    </div>
  );
}

/** Reading takes the first tenth, and the impact and the commit the last three. */
function percentOf(progress: ImportProgress | undefined): number {
  return progress ? Math.round(10 + (60 * progress.done) / Math.max(progress.total, 1)) : 2;
}

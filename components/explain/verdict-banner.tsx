import { clsx } from 'clsx';
import { CircleCheck, CircleHelp, CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

import type { Explanation } from '@/lib/explain/explain';

const LOOKS = {
  allow: { Icon: CircleCheck, title: 'Allowed', colour: 'text-ok' },
  qualified: { Icon: TriangleAlert, title: 'Allowed, with a catch', colour: 'text-warn' },
  unknown: { Icon: CircleHelp, title: 'May be allowed', colour: 'text-warn' },
  drop: { Icon: CircleX, title: 'Dropped', colour: 'text-danger' },
};

interface VerdictBannerProps {
  explanation: Explanation;
  children: ReactNode;
}

export function VerdictBanner({ explanation, children }: VerdictBannerProps): ReactNode {
  const { verdict, isQualified, summary } = explanation;
  const { Icon, title, colour } = LOOKS[isQualified ? 'qualified' : verdict];
  return (
    <section
      aria-label="Verdict"
      className="flex flex-wrap items-center justify-between gap-x-6 gap-y-3 rounded-lg border bg-surface p-4"
    >
      <div role="status" className="flex min-w-0 grow basis-80 items-center gap-3">
        <Icon className={clsx('size-7', colour)} />
        <div className="min-w-0">
          <h2 className={clsx('text-base font-semibold', colour)}>{title}</h2>
          <p className="wrap-anywhere text-muted">{summary}</p>
        </div>
      </div>
      {children}
    </section>
  );
}

import { clsx } from 'clsx';
import type { ReactNode } from 'react';

import { Card } from '@/components/ui/card';
import { type QuotaDetails, UNLIMITED } from '@/lib/resources/common/quotas';

import { QUOTA_LABELS } from './quota-labels';

const NEARLY_FULL = 0.8;

function Usage({ label, used, limit }: { label: string; used: number; limit: number }): ReactNode {
  const isLimited = limit !== UNLIMITED;
  const isFull = isLimited && used >= limit;
  const share = isFull ? 1 : used / (isLimited ? limit : Infinity);
  return (
    <li>
      <div className="flex justify-between gap-3">
        <span className="text-muted">{label}</span>{' '}
        <span className={clsx('tabular-nums', isFull && 'font-medium text-danger')}>
          {used.toLocaleString('en-US')}
          <span className={clsx(!isFull && 'text-faint')}>
            {isLimited ? ` of ${limit.toLocaleString('en-US')}` : ', no limit'}
          </span>
        </span>
      </div>
      <div aria-hidden className="mt-1.5 h-1 overflow-hidden rounded-full bg-hover">
        <div
          className={clsx('h-full', share > 0 && 'min-w-1', barColour(share))}
          style={{ width: `${share * 100}%` }}
        />
      </div>
    </li>
  );
}

function barColour(share: number): string {
  if (share >= 1) return 'bg-danger';
  return share >= NEARLY_FULL ? 'bg-warn' : 'bg-muted';
}

interface QuotaCardProps {
  quota: QuotaDetails;
  description?: string;
  actions?: ReactNode;
}

export function QuotaCard({ quota, ...card }: QuotaCardProps): ReactNode {
  return (
    <Card title="Quota" {...card}>
      <ul className="grid grid-cols-[repeat(auto-fill,minmax(14rem,1fr))] gap-x-8 gap-y-4">
        {QUOTA_LABELS.map(([resource, label]) => (
          <Usage key={resource} label={label} {...quota[resource]} />
        ))}
      </ul>
    </Card>
  );
}

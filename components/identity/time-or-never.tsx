import type { ReactNode } from 'react';

import { RelativeTime } from '@/components/ui/relative-time';

export function TimeOrNever({ date }: { date: string | null }): ReactNode {
  return <span className="text-muted">{date ? <RelativeTime date={date} /> : 'Never'}</span>;
}

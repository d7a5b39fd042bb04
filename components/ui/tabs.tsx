import type { ReactNode } from 'react';

import { Link } from './link';

export interface Tab {
  id: string;
  label: string;
  count?: number;
  /** `?tab=ID` unless given. */
  href?: string;
}

interface TabsProps {
  label: string;
  tabs: readonly Tab[];
  current: string;
}

/** Links, since each tab has an address. Following one drops the last tab's filter and page. */
export function Tabs({ label, tabs, current }: TabsProps): ReactNode {
  return (
    <nav
      aria-label={label}
      className="mb-5 flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]"
    >
      {tabs.map((tab) => (
        <Link
          key={tab.id}
          href={tab.href ?? `?tab=${tab.id}`}
          scroll={false}
          aria-current={tab.id === current ? 'page' : undefined}
          className={[
            'flex h-9 items-center gap-1.5 border-b-2 border-transparent font-medium',
            'whitespace-nowrap text-muted -outline-offset-2 hover:text-ink',
            'aria-[current]:border-ink aria-[current]:text-ink',
          ].join(' ')}
        >
          {tab.label}{' '}
          {tab.count !== undefined && (
            <span className="text-xs font-normal text-faint tabular-nums">{tab.count}</span>
          )}
        </Link>
      ))}
    </nav>
  );
}

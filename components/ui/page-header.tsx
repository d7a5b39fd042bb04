import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';

import { Link } from './link';

interface PageHeaderProps {
  title: string;
  description?: ReactNode;
  /** The list that this page's object belongs to. */
  parent?: { href: string; label: string };
  badges?: ReactNode;
  actions?: ReactNode;
}

export function PageHeader({
  title,
  description,
  parent,
  badges,
  actions,
}: PageHeaderProps): ReactNode {
  return (
    <header className="mb-6">
      {parent && (
        <Link
          href={parent.href}
          className="mb-1 -ml-1 inline-flex h-6 items-center gap-0.5 rounded-xs text-xs text-faint hover:text-ink"
        >
          <ChevronLeft />
          {parent.label}
        </Link>
      )}
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 grow basis-72">
          <div className="flex min-h-8 flex-wrap items-center gap-x-2 gap-y-1">
            <h1 className="mr-1 text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
            {badges}
          </div>
          {description && (
            <p className="mt-0.5 max-w-2xl wrap-anywhere text-muted">{description}</p>
          )}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
    </header>
  );
}

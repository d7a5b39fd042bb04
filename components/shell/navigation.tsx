'use client';

import type { ReactNode } from 'react';

import { destinationOf, sectionsFor } from '@/components/links/destinations';
import { useActor } from '@/components/session/actor';
import { Link } from '@/components/ui/link';
import { usePathname } from '@/components/ui/navigation';

export function Navigation({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const current = destinationOf(usePathname());
  const sections = sectionsFor(useActor());
  return (
    <nav aria-label="Main" className="-m-1 grow space-y-3 overflow-y-auto p-1">
      {sections.map(({ title, destinations }) => (
        <div key={title ?? ''} className="space-y-px">
          {title && <p className="px-2 pb-1 text-xs text-faint">{title}</p>}
          {destinations.map(({ label, href, Icon }) => (
            <Link
              key={href}
              href={href}
              aria-current={href === current?.href ? 'page' : undefined}
              className={[
                'flex h-8 items-center gap-2.5 rounded-md px-2 font-medium text-muted hover:bg-hover',
                'hover:text-ink aria-[current]:bg-ink/8 aria-[current]:text-ink lg:h-7',
              ].join(' ')}
              onClick={onNavigate}
            >
              <Icon className="size-4" strokeWidth={1.75} />
              {label}
            </Link>
          ))}
        </div>
      ))}
    </nav>
  );
}

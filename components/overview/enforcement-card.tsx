import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';

import { OBJECT_KINDS } from '@/components/links/object-link';
import { NamedLink } from '@/components/objects/named-link';
import { StatusBadge } from '@/components/status/status-badge';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';

import type { Watched } from './unenforced';

const LISTED = 12;

interface EnforcementCardProps {
  waiting: readonly Watched[];
  hasInterfaces: boolean;
}

export function EnforcementCard({ waiting, hasInterfaces }: EnforcementCardProps): ReactNode {
  return (
    <Card title="Not enforced yet" description="Saved, but no switch has confirmed it" flush>
      {waiting.length === 0 && (
        <EmptyState icon={<CircleCheck />} title="Nothing is waiting">
          {hasInterfaces
            ? 'The switches have confirmed every interface, and every group that has members.'
            : 'There are no interfaces yet, so there is no traffic to filter.'}
        </EmptyState>
      )}
      <ul className="divide-y *:px-4 *:py-2">
        {waiting.slice(0, LISTED).map(({ kind, id, name, otherProjectName, status }) => {
          const { Icon, label } = OBJECT_KINDS[kind];
          return (
            <li key={id} className="flex items-center gap-2.5">
              <Icon role="img" aria-label={label} className="text-faint" />
              <div className="flex min-w-0 grow flex-wrap items-baseline gap-x-3">
                <NamedLink kind={kind} object={{ id, name, otherProjectName }} />
                <span className="text-xs text-faint">{status?.reason}</span>
              </div>
              <StatusBadge subject={{ kind, id }} initial={status} />
            </li>
          );
        })}
        {waiting.length > LISTED && (
          <li className="text-faint">And {waiting.length - LISTED} more.</li>
        )}
      </ul>
    </Card>
  );
}

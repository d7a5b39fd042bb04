import type { ReactNode } from 'react';

import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';

export function ExplainLinks({ interfaceId }: { interfaceId: string }): ReactNode {
  const hrefAs = (end: string): string => `/explain?${new URLSearchParams({ [end]: interfaceId })}`;
  return (
    <Card title="Explain" description="One packet's fate">
      <div className="flex flex-wrap gap-1.5">
        <ButtonLink size="sm" href={hrefAs('to')}>
          Traffic to it
        </ButtonLink>
        <ButtonLink size="sm" href={hrefAs('from')}>
          Traffic from it
        </ButtonLink>
      </div>
    </Card>
  );
}

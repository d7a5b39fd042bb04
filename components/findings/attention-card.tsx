import type { ReactNode } from 'react';

import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { counted } from '@/components/ui/text';
import type { FirstFindings } from '@/lib/views/findings';

import { FindingList, NoFindings } from './finding-list';

/** On a group's page it takes no room unless there is something to say. */
export function AttentionCard({
  total,
  first,
  ofGroup = false,
}: FirstFindings & { ofGroup?: boolean }): ReactNode {
  if (total === 0 && ofGroup) return null;
  return (
    <Card
      title="Needs attention"
      description={total > 0 && counted(total, 'finding')}
      actions={
        <ButtonLink href="/findings" size="sm" variant="ghost">
          All findings
        </ButtonLink>
      }
      flush
    >
      {total === 0 ? (
        <NoFindings />
      ) : (
        <FindingList findings={first} brief={!ofGroup} hideSubject={ofGroup} />
      )}
    </Card>
  );
}

import type { ReactNode } from 'react';

import type { Column } from '@/components/ui/table';
import { counted } from '@/components/ui/text';

function describeUse({ ruleCount }: { ruleCount: number }): ReactNode {
  return ruleCount === 0 ? <span className="text-faint">Unused</span> : counted(ruleCount, 'rule');
}

export const USED_BY_COLUMN: Column<{ ruleCount: number }> = {
  header: 'Used by',
  hideBelow: 'md',
  className: 'whitespace-nowrap',
  cell: describeUse,
};

import type { ReactNode } from 'react';

import { RelativeTime } from '@/components/ui/relative-time';
import { counted } from '@/components/ui/text';
import type { RuleUse } from '@/lib/traffic/use';

interface RuleUseTextProps {
  use: RuleUse | undefined;
  /** For a security group's rule, whose connections other rules may admit too. */
  showsShare?: boolean;
}

export function RuleUseText({ use, showsShare }: RuleUseTextProps): ReactNode {
  if (!use) return 'None recorded';
  const { connections, alone, lastUsed } = use;
  const share =
    alone === 0 ? 'None' : alone === connections ? 'All' : alone.toLocaleString('en-US');
  return (
    <>
      <p className="text-muted">
        {connections > 0 ? counted(connections, 'connection') : 'In use'}
      </p>
      {showsShare && connections > 0 && <p>{share} by this rule alone</p>}
      <p>
        Last used <RelativeTime date={lastUsed} />
      </p>
    </>
  );
}

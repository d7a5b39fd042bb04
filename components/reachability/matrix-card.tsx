import { Grid3x3 } from 'lucide-react';
import type { ReactNode } from 'react';

import { NamedLinks } from '@/components/objects/named-link';
import { EmptyState } from '@/components/ui/empty-state';
import type { Reachability } from '@/lib/views/reachability';

import { MarkLegend } from './cell-mark';
import { CellPanel } from './cell-panel';
import { Matrix } from './matrix';

const GROUPS_NAMED = 12;

export function MatrixCard({
  family,
  parties,
  cells,
  memberless,
  selection,
}: Reachability): ReactNode {
  const hasMembers = parties.some(({ kind }) => kind !== 'internet');
  return (
    <div className="space-y-3">
      <div className="overflow-hidden rounded-lg border">
        {hasMembers ? (
          <Matrix parties={parties} cells={cells} />
        ) : (
          <EmptyState icon={<Grid3x3 />} title="No group to show">
            None of these groups has a running member with an IPv{family} address.
          </EmptyState>
        )}
      </div>
      {hasMembers && <MarkLegend />}
      {memberless.length > 0 && (
        <div className="flex flex-wrap gap-x-3 gap-y-1 text-xs">
          <p className="text-faint">
            Left out, having no running member with an IPv{family} address:
          </p>
          <NamedLinks
            kind="security_group"
            first={memberless.slice(0, GROUPS_NAMED)}
            total={memberless.length}
          />
        </div>
      )}
      {selection && <CellPanel selection={selection} family={family} />}
    </div>
  );
}

'use client';

import { type ReactNode, useState } from 'react';

import { OperatorSentence } from '@/components/coverage/operator-sentence';
import { ConfirmActionDialog } from '@/components/form/confirm-action';
import { hrefOf } from '@/components/links/object-link';
import { StatusBadge } from '@/components/status/status-badge';
import { Link } from '@/components/ui/link';
import { type Move, SortableList, withMove } from '@/components/ui/sortable-list';
import { counted } from '@/components/ui/text';
import type { Status } from '@/lib/backends/types';
import { reorderOperatorPoliciesAction } from '@/lib/panel/actions/operator-policies';
import type { PolicyRow } from '@/lib/views/operator-policies';

import { scopeOf } from './policy-form';

/** A policy's status spans projects, so only operators get it. */
type Row = PolicyRow & { status?: Status };

export function PolicyList({
  policies,
  isEditable,
}: {
  policies: readonly Row[];
  isEditable: boolean;
}): ReactNode {
  const [move, setMove] = useState<Move>();
  const moved = policies.find(({ id }) => id === move?.id);
  const order = (move ? withMove(policies, move) : policies).map((policy) => ({
    id: policy.id,
    revision: policy.revision_number,
  }));
  return (
    <>
      <SortableList
        label="Operator policies"
        items={policies.map((policy) => ({
          id: policy.id,
          label: `policy ${policy.name}`,
          content: <Policy policy={policy} hasStatus={isEditable} />,
        }))}
        onMove={isEditable ? setMove : undefined}
        proposed={move}
      />
      {move && moved && (
        <ConfirmActionDialog
          title={`Move ${moved.name} to position ${move.to + 1}?`}
          description="The priorities that are in use are dealt out in the new order."
          confirmLabel="Move policy"
          danger={false}
          action={(context) => reorderOperatorPoliciesAction(order, context)}
          previewed
          revision={JSON.stringify(order)}
          success="Policy moved"
          onClose={() => setMove(undefined)}
        />
      )}
    </>
  );
}

function Policy({ policy, hasStatus }: { policy: Row; hasStatus: boolean }): ReactNode {
  const { id, name, description, priority, rules, ruleCount, status } = policy;
  return (
    <div className="grid min-w-0 grow grid-cols-[minmax(0,1fr)_auto] gap-x-6 gap-y-1.5 pr-2 lg:grid-cols-[20rem_minmax(0,1fr)_auto]">
      <div className="wrap-anywhere">
        <p className="leading-6">
          <Link
            href={hrefOf('operator_policy', id)}
            className="mr-1.5 rounded-xs font-medium underline-offset-3 hover:underline"
          >
            {name}
          </Link>{' '}
          <span className="text-xs whitespace-nowrap text-faint">priority {priority}</span>
        </p>
        <p className="text-xs text-muted">{scopeOf(policy)}</p>
        {description && <p className="line-clamp-2 text-xs text-faint">{description}</p>}
      </div>
      <div className="leading-6 max-lg:order-last max-lg:col-span-2">
        {rules.map((rule) => (
          <p key={rule.id}>
            <OperatorSentence {...rule} />
          </p>
        ))}
        {ruleCount > rules.length && (
          <p className="text-xs leading-6 text-faint">
            and {counted(ruleCount - rules.length, 'more rule')}
          </p>
        )}
        {ruleCount === 0 && <p className="text-faint">No rules, so it decides nothing.</p>}
      </div>
      <div>
        {hasStatus && <StatusBadge subject={{ kind: 'operator_policy', id }} initial={status} />}
      </div>
    </div>
  );
}

import { Eye, Plus, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { ConfirmAction } from '@/components/form/confirm-action';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { type Column, Table } from '@/components/ui/table';
import { counted } from '@/components/ui/text';
import type { ShownProposal } from '@/lib/model/schemas/proposal';
import { applyProposalAction } from '@/lib/panel/actions/proposals';
import { OMISSIONS } from '@/lib/policy/traffic/propose';
import type { GroupView } from '@/lib/views/security-groups';

interface ProposalCardProps {
  group: Pick<GroupView, 'id' | 'denial'>;
  proposal: ShownProposal;
  /** How many of its members are in monitor mode. */
  monitored: number;
}

export function ProposalCard({
  group: { id, denial },
  proposal,
  monitored,
}: ProposalCardProps): ReactNode {
  const { rules, port_groups, beyond, members } = proposal;
  const additions = { port_groups, rules: rules.map(({ fields }) => fields) };
  const apply = rules.length > 0 && (
    <ConfirmAction
      button={{ variant: 'primary', size: 'sm', disabledReason: denial }}
      title={`Add ${counted(rules.length, 'rule')}?`}
      confirmLabel="Apply proposal"
      success="Proposal applied"
      danger={false}
      previewed
      action={applyProposalAction.bind(null, { id }, additions)}
    >
      Apply…
    </ConfirmAction>
  );
  const columns: Column<ShownProposal['rules'][number] & { id: string }>[] = [
    { header: 'Rule', className: 'wrap-anywhere', cell: ({ text }) => text },
    {
      header: 'Seen',
      align: 'right',
      className: 'text-xs text-faint sm:whitespace-nowrap',
      cell: ({ connections, interfaces }) =>
        interfaces === 0
          ? 'For replies'
          : `${counted(connections, 'connection')}, on ${interfaces} of ${counted(members, 'member')}`,
    },
  ];

  return (
    <Card
      title="Proposed rules"
      description="From what its members did in monitor mode"
      actions={apply}
      flush
    >
      {rules.length > 0 ? (
        <>
          <Table
            label="Proposed rules"
            columns={columns}
            rows={rules.map((rule, at) => ({ ...rule, id: String(at) }))}
          />
          <Part title="Beyond what was seen">
            {beyond.map((text) => (
              <li key={text} className="flex gap-2">
                <Plus className="mt-[3px] text-opens" /> <span className="min-w-0">{text}</span>
              </li>
            ))}
            {beyond.length === 0 && <li>No other peer or port is opened.</li>}
            <li className="text-muted">
              A rule holds for every member, and a group that it names takes in whoever joins.
            </li>
          </Part>
        </>
      ) : monitored > 0 ? (
        <EmptyState title="No rule is missing" icon={<Sparkles />}>
          The rules admit all the answered connections that were recorded so far.
        </EmptyState>
      ) : (
        <EmptyState title="No member is in monitor mode" icon={<Eye />}>
          Put one in monitor mode on its page. It keeps working, and its traffic becomes rules here.
        </EmptyState>
      )}
      <LeftOut {...proposal} />
    </Card>
  );
}

function LeftOut({ left_out, left_out_count, is_partial }: ShownProposal): ReactNode {
  if (left_out_count === 0 && !is_partial) return null;
  return (
    <Part title="Left out">
      {left_out.map(({ text, reason }, at) => (
        <li key={at}>
          {text}. <span className="text-muted">{OMISSIONS[reason]}</span>
        </li>
      ))}
      {left_out_count > left_out.length && (
        <li className="text-muted">and {left_out_count - left_out.length} more</li>
      )}
      {is_partial && (
        <li>There is more than fits in one proposal. Apply this one, and look again.</li>
      )}
    </Part>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="border-t px-4 py-3">
      <h3 className="mb-1 text-xs font-medium text-faint">{title}</h3>
      <ul aria-label={title} className="space-y-0.5 wrap-anywhere">
        {children}
      </ul>
    </div>
  );
}

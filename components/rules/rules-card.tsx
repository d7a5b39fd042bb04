import { ArrowDownToLine, ArrowUpFromLine, Plus, Timer } from 'lucide-react';
import type { ReactNode } from 'react';
import { RuleSentence } from '@/components/coverage/rule-sentence';
import { ManagedBadge } from '@/components/links/balancer-links';
import { RefreshOnChange } from '@/components/overview/refresh-on-change';
import { TagList } from '@/components/tags/tag-list';
import { Badge } from '@/components/ui/badge';
import { PanelButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CardPager } from '@/components/ui/card-pager';
import { EmptyState } from '@/components/ui/empty-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { type Column, Table } from '@/components/ui/table';
import { FilterInput } from '@/components/ui/table-controls';
import { counted } from '@/components/ui/text';
import type { TablePage } from '@/lib/model/table-query';
import { MANAGED_DENIAL } from '@/lib/resources/common/managed';
import type { RuleUse } from '@/lib/traffic/use';
import type { RuleRow } from '@/lib/views/group-rules';
import { OverrideNotes } from './override-notes';
import { RuleActions } from './rule-actions';
import { RuleUseText } from './rule-use';

const DIRECTIONS = {
  ingress: { label: 'Ingress', Icon: ArrowDownToLine },
  egress: { label: 'Egress', Icon: ArrowUpFromLine },
};
const FILTER_FROM = 10;
const TAGS_SHOWN = 3;

interface RulesCardProps {
  rules: TablePage<RuleRow>;
  uses: ReadonlyMap<string, RuleUse>;
  disabledReason: string | undefined;
}

export function RulesCard({ rules, uses, disabledReason }: RulesCardProps): ReactNode {
  const { total, query } = rules;
  const columns: Column<RuleRow>[] = [
    { header: 'Direction', hideBelow: 'sm', className: 'w-0', cell: directionOf },
    { header: 'Rule', cell: (rule) => <Rule {...rule} /> },
    {
      header: 'Ports',
      hideBelow: 'md',
      align: 'right',
      className: 'w-0 text-xs whitespace-nowrap text-faint',
      cell: ({ portCount }) => portCount !== undefined && counted(portCount, 'port'),
    },
    {
      header: 'Use',
      hideBelow: 'md',
      align: 'right',
      className: 'w-0 text-xs whitespace-nowrap text-faint',
      cell: ({ id }) => <RuleUseText use={uses.get(id)} showsShare />,
    },
    {
      header: 'Actions',
      hideHeader: true,
      className: 'w-0',
      cell: ({ id, revision, sentence, managedBy }) => (
        <RuleActions
          id={id}
          revision={revision}
          sentence={sentence}
          disabledReason={disabledReason ?? (managedBy ? MANAGED_DENIAL : undefined)}
        />
      ),
    },
  ];
  const add = (
    <PanelButton panel="new-rule" variant="primary" size="sm" disabledReason={disabledReason}>
      <Plus /> Add rule
    </PanelButton>
  );
  return (
    <Card title="Rules" description="What no rule allows is dropped" actions={add} flush>
      {(total >= FILTER_FROM || query.q !== '') && (
        <div className="border-b px-4 py-2">
          <FilterInput label="Filter by port or text" applied={query.q} />
        </div>
      )}
      {total > 0 && <Table label="Rules" columns={columns} rows={rules.rows} />}
      {total === 0 && query.q !== '' && (
        <EmptyState title="Nothing matches">No rule matches “{query.q}”.</EmptyState>
      )}
      {total === 0 && query.q === '' && (
        <EmptyState title="No rules">
          Members can neither send nor receive, unless another of their groups allows it.
        </EmptyState>
      )}
      <CardPager page={rules} />
      {rules.rows.some(({ expiresAt }) => expiresAt) && <RefreshOnChange />}
    </Card>
  );
}

function directionOf({ direction }: RuleRow): ReactNode {
  const { label, Icon } = DIRECTIONS[direction];
  return (
    <span className="flex items-center gap-1.5 text-xs text-faint">
      <Icon /> {label}
    </span>
  );
}

function Rule(rule: RuleRow): ReactNode {
  const { managedBy, sentence, description, tags, idle, family, expiresAt, overriding } = rule;
  const cause = {
    'empty-port-group': 'Its port group is empty.',
    'empty-source': `The group that it names has no IPv${family} address.`,
  };
  return (
    <div className="py-0.5">
      <RuleSentence sentence={sentence} linked /> <ManagedBadge clusterId={managedBy} />{' '}
      <TagList tags={tags} limit={TAGS_SHOWN} />
      {description && <p className="text-xs wrap-anywhere text-faint">{description}</p>}
      {expiresAt && (
        <p className="mt-0.5">
          <Badge tone="info">
            <Timer /> Expires <RelativeTime date={expiresAt} />
          </Badge>
        </p>
      )}
      {overriding && <OverrideNotes {...overriding} linked />}
      {idle && (
        <p className="mt-0.5 text-xs text-faint">
          <Badge tone={idle === 'empty-port-group' ? 'warn' : 'neutral'}>Matches nothing</Badge>{' '}
          {cause[idle]}
        </p>
      )}
    </div>
  );
}

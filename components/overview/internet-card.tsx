import { clsx } from 'clsx';
import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';

import { Swatch } from '@/components/coverage/legend';
import { chipText, portsText } from '@/components/coverage/wording';
import { ruleHref } from '@/components/links/rule-href';
import { NamedLinks } from '@/components/objects/named-link';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CardPager } from '@/components/ui/card-pager';
import { EmptyState } from '@/components/ui/empty-state';
import { Link } from '@/components/ui/link';
import { type Column, Table } from '@/components/ui/table';
import { nameOf } from '@/components/ui/text';
import { sourceText } from '@/lib/policy/coverage/captions';
import { formatFamilies } from '@/lib/policy/describe-rule';
import { holderText } from '@/lib/policy/operator/holder';
import type { OpeningRow, Overview } from '@/lib/views/overview';

const COLUMNS: Column<OpeningRow>[] = [
  { header: 'Service', cell: (row) => <Service {...row} /> },
  { header: 'From', hideBelow: 'sm', cell: (row) => <From {...row} /> },
  {
    header: 'Interfaces',
    cell: (row) => (
      <NamedLinks kind="interface" first={row.interfaces} total={row.interfaceCount} />
    ),
  },
  { header: 'Opened by', hideBelow: 'md', cell: (row) => <OpenedBy {...row} /> },
];

export function InternetCard({ openings }: Pick<Overview, 'openings'>): ReactNode {
  const title = 'Open to the internet';
  return (
    <Card title={title} description="What the rules admit from public addresses" flush>
      {openings.total === 0 ? (
        <EmptyState
          icon={<ShieldCheck />}
          title="Nothing is open to the internet"
          action={<ButtonLink href="/security-groups">See security groups</ButtonLink>}
        >
          No rule in force admits anywhere, or a public address.
        </EmptyState>
      ) : (
        <Table label={title} columns={COLUMNS} rows={openings.rows} />
      )}
      <CardPager page={openings} />
    </Card>
  );
}

function Service(row: OpeningRow): ReactNode {
  const { service } = row;
  return (
    <>
      <p className={clsx('flex items-center gap-2 font-mono', !row.but && 'sm:whitespace-nowrap')}>
        <Swatch kind="own" exposure="public" />
        {service.kind === 'ports' ? portsText(service.protocol, service) : chipText(service)}
        {row.but}
      </p>
      <p className="pl-5 text-xs text-muted sm:hidden">
        <From {...row} />
      </p>
    </>
  );
}

function From(row: OpeningRow): ReactNode {
  return (
    <>
      <SourceName {...row} />
      {row.limits && <span className="block text-xs wrap-anywhere text-muted">{row.limits}</span>}
    </>
  );
}

function SourceName({ source, sourceName: name, families }: OpeningRow): ReactNode {
  const text = sourceText(source, { sources: 'id' in source ? { [source.id]: { name } } : {} });
  if (source.kind === 'prefix') return <span className="font-mono wrap-anywhere">{text}</span>;
  return (
    <>
      <span className={source.kind === 'anywhere' ? 'font-medium text-exposure-public' : undefined}>
        {text}
      </span>{' '}
      <span className="text-xs whitespace-nowrap text-faint">{formatFamilies(families)}</span>
    </>
  );
}

function OpenedBy({ groups }: OpeningRow): ReactNode {
  if (groups.length === 0) return <Badge tone="public">Port security off, or monitor mode</Badge>;
  return (
    <div className="flex flex-wrap gap-x-3 gap-y-1">
      {groups.map((group) => (
        <Link
          key={group.id}
          href={ruleHref(group.id, group.ruleId, group.holder)}
          className="link wrap-anywhere"
        >
          {holderText(group.holder ?? 'security_group', nameOf(group))}
        </Link>
      ))}
    </div>
  );
}

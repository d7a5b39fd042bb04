import { Waypoints } from 'lucide-react';
import type { ReactNode } from 'react';
import { ObjectLink } from '@/components/links/object-link';
import { ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { type Column, Table } from '@/components/ui/table';
import type { ShownConversation } from '@/lib/model/schemas/traffic';
import { VerdictBadge } from './verdict-badge';

type Row = ShownConversation & { id: string };

const COLUMNS: Column<Row>[] = [
  {
    header: 'Verdict',
    className: 'w-0',
    cell: (row) => (
      <>
        <VerdictBadge verdict={row.verdict} />
        <p className="mt-0.5 text-xs whitespace-nowrap text-faint">
          {row.direction === 'ingress' ? 'on arrival' : 'on leaving'}
        </p>
        <DecidedBy {...row} />
      </>
    ),
  },
  {
    header: 'From',
    className: 'min-w-24',
    cell: (row) => (row.direction === 'ingress' ? <Peer {...row} /> : <Own {...row} />),
  },
  {
    header: 'To',
    className: 'min-w-24',
    cell: (row) => (row.direction === 'ingress' ? <Own {...row} /> : <Peer {...row} />),
  },
  {
    header: 'Service',
    cell: ({ service, verdict, is_answered }) => (
      <>
        <span className="font-mono">{service}</span>
        {verdict !== 'dropped' && !is_answered && <p className="text-xs text-faint">No answer</p>}
      </>
    ),
  },
  {
    header: 'Connections',
    hideBelow: 'md',
    align: 'right',
    className: 'tabular-nums',
    cell: ({ connections }) =>
      connections > 0 ? (
        connections.toLocaleString('en-US')
      ) : (
        <span className="text-faint">Older</span>
      ),
  },
  {
    header: 'Last seen',
    hideBelow: 'lg',
    className: 'text-muted',
    cell: (row) => <RelativeTime date={row.last_seen} />,
  },
  {
    header: 'Actions',
    hideHeader: true,
    className: 'w-0',
    cell: (row) => <ExplainLink {...row} />,
  },
];

export function ConnectionsTable({
  rows,
  hasGaps,
}: {
  rows: readonly ShownConversation[];
  hasGaps: boolean;
}): ReactNode {
  if (rows.length === 0) {
    return (
      <EmptyState title="Nothing recorded" icon={<Waypoints />}>
        {hasGaps
          ? 'Not all of this time was watched, so there may have been such traffic. An agent on the host records it.'
          : 'These interfaces were watched throughout, and no such connection was recorded.'}
      </EmptyState>
    );
  }
  const idOf = (row: ShownConversation): string =>
    [
      row.interface_id,
      row.direction,
      row.verdict,
      row.shape,
      row.remote_ip,
      row.service,
      row.is_answered,
    ].join();
  return (
    <Table
      label="Connections"
      columns={COLUMNS}
      rows={rows.map((row) => ({ ...row, id: idOf(row) }))}
    />
  );
}

function DecidedBy({ decided_by: decider }: Row): ReactNode {
  if (!decider) return null;
  return (
    <p className="text-xs text-faint">
      {decider.kind === 'quarantine' ? (
        'by quarantine'
      ) : (
        <>
          by policy <ObjectLink {...decider} />
        </>
      )}
    </p>
  );
}

function Own({ interface_id, interface_name }: Row): ReactNode {
  return <ObjectLink kind="interface" id={interface_id} name={interface_name} />;
}

function Peer({ remote_ip, remote_interface, shape }: Row): ReactNode {
  if (remote_interface) {
    return (
      <>
        <ObjectLink kind="interface" {...remote_interface} />
        <p className="font-mono text-xs wrap-anywhere text-faint">{remote_ip}</p>
      </>
    );
  }
  const isMany = shape === 'many_peers' || shape === 'other';
  return (
    <>
      {isMany && 'Many in '}
      <span className="font-mono wrap-anywhere">{remote_ip}</span>
    </>
  );
}

/** Explain judges one packet, so a row that stands for many has no link. */
function ExplainLink(row: Row): ReactNode {
  const { shape, direction, interface_id, remote_ip, protocol, port, icmp_type, icmp_code } = row;
  if (shape !== 'single' || port === 0) return null;
  const [from, to] =
    direction === 'ingress' ? [remote_ip, interface_id] : [interface_id, remote_ip];
  const given = Object.entries({ from, to, protocol, port, icmp_type, icmp_code });
  const query = new URLSearchParams(
    given.flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]])),
  );
  return (
    <ButtonLink
      size="sm"
      variant={row.verdict === 'allowed' ? 'ghost' : 'secondary'}
      href={`/explain?${query}`}
    >
      Explain
    </ButtonLink>
  );
}

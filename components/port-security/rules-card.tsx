import type { ReactNode } from 'react';

import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { type Column, Table } from '@/components/ui/table';
import { counted } from '@/components/ui/text';
import { type AclRule, type PortPolicy, remotesOf } from '@/lib/formats/port-security';
import { listBriefly } from '@/lib/model/validate';
import type { Direction } from '@/lib/policy/rule';

const RULES_SHOWN = 200;

type Row = { id: string; rule: AclRule; packets: number | undefined };

const COLUMNS: Column<Row>[] = [
  {
    header: 'Rule',
    hideBelow: 'sm',
    className: 'w-12 text-faint tabular-nums',
    cell: ({ id }) => id,
  },
  {
    header: 'Traffic',
    className: 'font-mono',
    cell: ({ rule: { proto, ports, icmpType, icmpCode, stateless } }) => (
      <>
        {proto} {ports?.join(', ')} {icmpType !== undefined && `type ${icmpType}`}{' '}
        {icmpCode !== undefined && `code ${icmpCode}`} {stateless && <Badge>Stateless</Badge>}
      </>
    ),
  },
  {
    header: 'Remote',
    className: 'font-mono wrap-anywhere',
    cell: ({ rule }) => listBriefly(remotesOf(rule)),
  },
  {
    header: 'Packets',
    align: 'right',
    className: 'tabular-nums',
    cell: ({ packets }) => packets?.toLocaleString('en-US') ?? 'Unknown',
  },
];

interface AclCardProps {
  policy: PortPolicy;
  direction: Direction;
  /** Undefined while the agent has not confirmed this version. */
  packets: Record<string, number> | undefined;
}

export function AclCard({ policy, direction, packets }: AclCardProps): ReactNode {
  const isIngress = direction === 'ingress';
  const title = isIngress ? 'Ingress rules' : 'Egress rules';
  const rules = policy.acl[direction];
  const rows = rules.slice(0, RULES_SHOWN).map((rule, index) => ({
    id: String(index + 1),
    rule,
    packets: packets && (packets[`${direction}/${index}`] ?? 0),
  }));
  const isOpen = (isIngress ? policy.defaultIngress : policy.defaultEgress) === 'allow';
  return (
    <div id={`${direction}-rules`}>
      <Card
        title={title}
        description={rows.length > 0 && 'Packets are counted from the last change'}
        flush
      >
        {rows.length > 0 && <Table label={title} columns={COLUMNS} rows={rows} />}
        <p className="bg-sunken px-4 py-2 text-xs text-faint not-first:border-t">
          {rules.length > rows.length &&
            `${counted(rules.length - rows.length, 'more rule')} not shown. `}
          {isIngress && policy.allowIcmp && 'All ICMP is admitted. '}
          Connections that no rule matches are {isOpen ? 'allowed' : 'dropped'}.
        </p>
      </Card>
    </div>
  );
}

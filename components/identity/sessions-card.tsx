import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { type Column, Table } from '@/components/ui/table';
import type { Session } from '@/lib/identity';
import { revokeSessionAction } from '@/lib/panel/actions/account';

import { browserName } from './browser-name';
import { TimeOrNever } from './time-or-never';

const COLUMNS: Column<Session>[] = [
  {
    header: 'Browser',
    cell: ({ user_agent, address }) => (
      <>
        <p title={user_agent} className="font-medium">
          {browserName(user_agent)}
        </p>
        <p className="font-mono text-xs wrap-anywhere text-faint">{address}</p>
      </>
    ),
  },
  { header: 'Signed in', cell: (row) => <TimeOrNever date={row.created_at} /> },
  { header: 'Ends', hideBelow: 'sm', cell: (row) => <TimeOrNever date={row.expires_at} /> },
  {
    header: 'Actions',
    hideHeader: true,
    align: 'right',
    cell: ({ id, current, user_agent, address }) =>
      current ? (
        <Badge tone="ok">This one</Badge>
      ) : (
        <ConfirmAction
          button={{ size: 'sm' }}
          title="Revoke this session?"
          description={`${browserName(user_agent)} at ${address} will have to sign in again.`}
          confirmLabel="Revoke session"
          action={revokeSessionAction.bind(null, id)}
          success="Session revoked"
        >
          Revoke
        </ConfirmAction>
      ),
  },
];

export function SessionsCard({ sessions }: { sessions: Session[] }): ReactNode {
  return (
    <Card title="Sessions" description="Browsers that are signed in as you" flush>
      <Table label="Sessions" columns={COLUMNS} rows={sessions} />
    </Card>
  );
}

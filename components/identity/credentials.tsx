import { KeyRound, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { type Column, Table } from '@/components/ui/table';
import type { Credential } from '@/lib/identity';
import { deleteCredentialAction } from '@/lib/panel/actions/account';

import { RoleBadge } from './badges';
import { TimeOrNever } from './time-or-never';

export const CREDENTIAL_COLUMNS: Column<Credential>[] = [
  {
    header: 'Name',
    sort: 'name',
    cell: ({ name, description, expired }) => (
      <div className="max-w-sm wrap-anywhere">
        <span className="font-medium">{name}</span>{' '}
        {expired && <Badge tone="danger">Expired</Badge>}
        <p className="line-clamp-1 text-xs text-faint">{description}</p>
      </div>
    ),
  },
  { header: 'Owner', sort: 'owner', cell: (row) => row.user_name, className: 'wrap-anywhere' },
  { header: 'Project', sort: 'project', hideBelow: 'sm', cell: (row) => row.project_name },
  { header: 'Role, at most', cell: (row) => <RoleBadge role={row.role} /> },
  { header: 'Expires', hideBelow: 'md', cell: (row) => <TimeOrNever date={row.expires_at} /> },
  {
    header: 'Last used',
    sort: 'used',
    hideBelow: 'md',
    cell: (row) => <TimeOrNever date={row.last_used_at} />,
  },
  {
    header: 'Actions',
    hideHeader: true,
    align: 'right',
    cell: ({ id, name, user_id }) => (
      <ConfirmAction
        button={{ variant: 'ghost', size: 'icon-sm', 'aria-label': `Delete ${name}` }}
        title={`Delete the credential ${name}?`}
        description="Whatever uses it is refused from its next request."
        confirmLabel="Delete credential"
        action={deleteCredentialAction.bind(null, user_id, id)}
        success="Credential deleted"
      >
        <Trash2 />
      </ConfirmAction>
    ),
  },
];

export function NoCredentials(): ReactNode {
  return (
    <EmptyState title="No application credentials" icon={<KeyRound />}>
      A credential lets a script work in one project without a password.
    </EmptyState>
  );
}

interface CredentialsCardProps {
  credentials: Credential[];
  actions?: ReactNode;
}

/** One user's credentials. */
export function CredentialsCard({ credentials, actions }: CredentialsCardProps): ReactNode {
  const columns = CREDENTIAL_COLUMNS.filter(({ header }) => header !== 'Owner');
  return (
    <Card title="Application credentials" actions={actions} flush>
      {credentials.length > 0 ? (
        <Table label="Application credentials" columns={columns} rows={credentials} />
      ) : (
        <NoCredentials />
      )}
    </Card>
  );
}

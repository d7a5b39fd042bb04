import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { Badge } from '@/components/ui/badge';
import { PanelButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { type Column, NameCell, Table } from '@/components/ui/table';
import type { RoleAssignment } from '@/lib/identity';
import { revokeRoleAction } from '@/lib/panel/actions/admin';

import { DisabledBadge, RoleBadge } from './badges';

export const ASSIGNMENT_COLUMNS: Column<RoleAssignment>[] = [
  {
    header: 'User',
    sort: 'user',
    cell: ({ user, user_id }) => (
      <NameCell href={`/admin/users/${user_id}`} name={user.name}>
        <DisabledBadge enabled={user.enabled} />
      </NameCell>
    ),
  },
  {
    header: 'Project',
    sort: 'project',
    cell: ({ project, project_id }) => (
      <NameCell href={`/admin/projects/${project_id}`} name={project.name}>
        <DisabledBadge enabled={project.enabled} />
      </NameCell>
    ),
  },
  {
    header: 'Role',
    sort: 'role',
    cell: ({ role, from_oidc }) => (
      <span className="flex flex-wrap gap-1">
        <RoleBadge role={role} />
        {from_oidc && <Badge tone="info">from OIDC</Badge>}
      </span>
    ),
  },
  { header: 'Actions', hideHeader: true, align: 'right', cell: (row) => <RemoveRole {...row} /> },
];

function RemoveRole({
  user,
  user_id,
  project,
  project_id,
  role,
  from_oidc,
}: RoleAssignment): ReactNode {
  const label = `Remove ${role} in ${project.name} from ${user.name}`;
  const returns = from_oidc
    ? ' It returns at their next sign-in if the provider still grants it.'
    : '';
  return (
    <ConfirmAction
      button={{ variant: 'ghost', size: 'icon-sm', className: '-mx-2', 'aria-label': label }}
      title={`${label}?`}
      description={`Their sessions, tokens and credentials lose it at once.${returns}`}
      confirmLabel="Remove role"
      action={revokeRoleAction.bind(null, { user_id, project_id, role })}
      success="Role removed"
    >
      <X />
    </ConfirmAction>
  );
}

interface AssignmentsCardProps {
  assignments: RoleAssignment[];
  /** Whose page this is. That column is left out. */
  of: 'User' | 'Project';
}

export function AssignmentsCard({ assignments, of }: AssignmentsCardProps): ReactNode {
  const columns = ASSIGNMENT_COLUMNS.filter(({ header }) => header !== of);
  const grant = (
    <PanelButton panel="grant" size="sm">
      <Plus />
      Grant role
    </PanelButton>
  );
  return (
    <Card title="Roles" actions={grant} flush>
      {assignments.length > 0 ? (
        <Table label="Roles" columns={columns} rows={assignments} />
      ) : (
        <EmptyState title="No roles">
          {of === 'User'
            ? 'This user cannot enter any project.'
            : 'Only operators can enter this project.'}
        </EmptyState>
      )}
    </Card>
  );
}

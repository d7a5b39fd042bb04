import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { AssignmentsCard } from '@/components/identity/assignments';
import { DisabledBadge } from '@/components/identity/badges';
import { CredentialsCard } from '@/components/identity/credentials';
import { GrantRoleForm } from '@/components/identity/grant-role-form';
import { UserDetails } from '@/components/identity/user-details';
import { EditUserForm, SetPasswordForm } from '@/components/identity/user-forms';
import { PanelButton } from '@/components/ui/button';
import { WithAside } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';
import { getUser, listAssignments, listCredentials, listProjects } from '@/lib/identity';
import { deleteUserAction } from '@/lib/panel/actions/admin';
import { idOfPage, loadPage, type ObjectPageProps } from '@/lib/panel/load-page';

export const metadata: Metadata = { title: 'User' };

export default async function UserPage(props: ObjectPageProps): Promise<ReactNode> {
  const id = await idOfPage(props);
  const { panel } = await props.searchParams;
  const { projects, user, assignments, credentials } = await loadPage(async (read) => ({
    projects: await listProjects(read),
    user: await getUser(read, id),
    assignments: await listAssignments(read, { user_id: id }),
    credentials: await listCredentials(read, { user_id: id }),
  }));

  const noPassword =
    user.signs_in_with === 'oidc' ? 'An account from OIDC has no password here.' : undefined;
  const actions = (
    <>
      <PanelButton panel="edit">Edit</PanelButton>
      <PanelButton panel="password" disabledReason={noPassword}>
        Set password
      </PanelButton>
      <ConfirmAction
        title={`Delete ${user.name}?`}
        description={
          user.signs_in_with === 'oidc'
            ? 'Their roles and credentials go too, but their next sign-in makes a new account. To keep them out, disable the user.'
            : 'Their roles, sessions and credentials go too. What they created stays in its project.'
        }
        confirmLabel="Delete user"
        action={deleteUserAction.bind(null, id)}
        success="User deleted"
        thenGoTo="/admin/users"
      >
        Delete
      </ConfirmAction>
    </>
  );
  return (
    <>
      <PageHeader
        title={user.name}
        description={user.description}
        parent={{ href: '/admin/users', label: 'Users' }}
        badges={<DisabledBadge enabled={user.enabled} />}
        actions={actions}
      />
      <WithAside aside={<UserDetails user={user} />}>
        <AssignmentsCard of="User" assignments={assignments} />
        <CredentialsCard credentials={credentials} />
      </WithAside>
      {panel === 'edit' && <EditUserForm user={user} projects={projects} />}
      {panel === 'password' && <SetPasswordForm user={user} />}
      {panel === 'grant' && <GrantRoleForm users={[user]} projects={projects} />}
    </>
  );
}

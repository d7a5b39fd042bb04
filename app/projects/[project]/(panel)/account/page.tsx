import { Plus } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { ChangePasswordForm } from '@/components/identity/change-password-form';
import { CredentialForm } from '@/components/identity/credential-form';
import { CredentialsCard } from '@/components/identity/credentials';
import { QuotaCard } from '@/components/identity/quota-card';
import { SessionsCard } from '@/components/identity/sessions-card';
import { UserDetails } from '@/components/identity/user-details';
import { PanelButton } from '@/components/ui/button';
import { WithAside } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';
import { isOperator } from '@/lib/auth/permissions';
import { getUser, listCredentials, listMySessions } from '@/lib/identity';
import { currentOrigin } from '@/lib/panel/client';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { getQuotaDetails } from '@/lib/resources/common/quotas';

export const metadata: Metadata = { title: 'Account' };

export default async function AccountPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const { panel } = await searchParams;
  const { actor, user, sessions, credentials, quota } = await loadPage(async (read) => ({
    actor: read.actor,
    user: await getUser(read, read.actor.userId),
    sessions: await listMySessions(read),
    credentials: await listCredentials(read, { user_id: read.actor.userId }),
    quota: await getQuotaDetails(read, read.actor.projectId),
  }));

  const noPassword =
    user.signs_in_with === 'password' ? undefined : 'This account signs in without a password.';
  const standing = isOperator(actor) ? 'an operator' : `a ${actor.role} in ${actor.projectName}`;
  const newCredential = (
    <PanelButton panel="credential" size="sm">
      <Plus />
      New credential
    </PanelButton>
  );
  return (
    <>
      <PageHeader
        title="Account"
        description={`Signed in as ${user.name}, ${standing}.`}
        actions={
          <PanelButton panel="password" disabledReason={noPassword}>
            Change password
          </PanelButton>
        }
      />
      <WithAside aside={<UserDetails user={user} />}>
        <CredentialsCard credentials={credentials} actions={newCredential} />
        <QuotaCard quota={quota} description={`Project ${actor.projectName}`} />
        <SessionsCard sessions={sessions} />
      </WithAside>
      {panel === 'password' && <ChangePasswordForm />}
      {panel === 'credential' && <CredentialForm origin={await currentOrigin()} />}
    </>
  );
}

import type { ReactNode } from 'react';

import { Card } from '@/components/ui/card';
import { Copyable } from '@/components/ui/copy';
import { Property, PropertyList } from '@/components/ui/property-list';
import type { User } from '@/lib/identity';

import { TimeOrNever } from './time-or-never';

export function signInMethod({ signs_in_with }: User): string {
  return { password: 'Password', oidc: 'OIDC', none: 'No password' }[signs_in_with ?? 'none'];
}

export function UserDetails({ user }: { user: User }): ReactNode {
  return (
    <Card title="Details">
      <PropertyList>
        <Property label="User ID">
          <Copyable text={user.id} label="user ID" />
        </Property>
        {user.email && <Property label="Email">{user.email}</Property>}
        <Property label="Signs in with">{signInMethod(user)}</Property>
        {user.refused_by_provider && (
          <Property label="Suspended">
            The provider no longer vouches for this user. Their credentials are refused until they
            sign in again.
          </Property>
        )}
        <Property label="Last sign-in">
          <TimeOrNever date={user.last_sign_in_at} />
        </Property>
      </PropertyList>
    </Card>
  );
}

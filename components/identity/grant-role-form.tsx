'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { SelectField } from '@/components/ui/field';
import { Notice } from '@/components/ui/notice';
import type { Role } from '@/lib/auth/permissions';
import { grantRoleAction } from '@/lib/panel/actions/admin';

import { optionsOf, RoleField } from './role-field';

type Choices = readonly { id: string; name: string }[];

function soleChoice([first, second]: Choices): string {
  return first && !second ? first.id : '';
}

export function GrantRoleForm({
  users,
  projects,
}: {
  users: Choices;
  projects: Choices;
}): ReactNode {
  const form = useForm({
    initial: {
      user_id: soleChoice(users),
      project_id: soleChoice(projects),
      role: 'member' as Role,
    },
    validate: ({ user_id, project_id }) => ({
      user_id: user_id ? undefined : 'Choose a user.',
      project_id: project_id ? undefined : 'Choose a project.',
    }),
    submit: (values, context) => grantRoleAction(values, context),
    success: 'Role granted',
  });
  const warning = form.values.role === 'admin' && (
    <Notice tone="warn">
      The admin role reaches every project, whichever one it is granted in.
    </Notice>
  );
  return (
    <FormPanel form={form} title="Grant a role" submitLabel="Grant role" summary={warning}>
      <SelectField
        label="User"
        placeholder="Choose a user"
        options={optionsOf(users)}
        {...form.field('user_id')}
      />
      <SelectField
        label="Project"
        placeholder="Choose a project"
        options={optionsOf(projects)}
        {...form.field('project_id')}
      />
      <RoleField {...form.field('role')} />
    </FormPanel>
  );
}

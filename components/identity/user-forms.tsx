'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { SelectField, TextField } from '@/components/ui/field';
import { useRouter } from '@/components/ui/navigation';
import { SwitchField } from '@/components/ui/toggles';
import type { Role } from '@/lib/auth/permissions';
import type { Project, User } from '@/lib/identity';
import { MIN_PASSWORD_LENGTH } from '@/lib/identity/schemas';
import { createUserAction, updateUserAction } from '@/lib/panel/actions/admin';

import { editedFields } from './edited-fields';
import { optionsOf, RoleField } from './role-field';

const LENGTH_HINT = `At least ${MIN_PASSWORD_LENGTH} characters.`;

function checkPassword({ password }: { password: string }): { password?: string } {
  return password.length < MIN_PASSWORD_LENGTH ? { password: LENGTH_HINT } : {};
}

export function NewUserForm({ projects }: { projects: Project[] }): ReactNode {
  const router = useRouter();
  const form = useForm({
    initial: { name: '', password: '', email: '', project_id: '', role: 'member' as Role },
    validate: checkPassword,
    submit: ({ project_id, role, ...user }, context) =>
      createUserAction(user, project_id ? { project_id, role } : undefined, context),
    success: 'User created',
    onSuccess: ({ id }: User) => router.replace(`/admin/users/${id}`),
  });
  return (
    <FormPanel form={form} title="New user" submitLabel="Create user">
      <TextField label="Name" {...form.field('name')} />
      <TextField
        label="Password"
        type="password"
        autoComplete="new-password"
        hint={LENGTH_HINT}
        {...form.field('password')}
      />
      <TextField label="Email" type="email" optional {...form.field('email')} />
      <SelectField
        label="Project"
        optional
        placeholder="None yet"
        hint="A user needs a role in a project to sign in."
        options={optionsOf(projects)}
        {...form.field('project_id')}
      />
      {form.values.project_id && <RoleField {...form.field('role')} />}
    </FormPanel>
  );
}

export function EditUserForm({ user, projects }: { user: User; projects: Project[] }): ReactNode {
  const { name, email, description, enabled } = user;
  const initial = { name, email, description, enabled, home: user.default_project_id ?? '' };
  const form = useForm({
    initial,
    aliases: { default_project_id: 'home' },
    submit(values, context) {
      const { home, ...changes } = editedFields(initial, values);
      return updateUserAction(
        user.id,
        {
          ...changes,
          default_project_id: home === '' ? null : home,
        },
        context,
      );
    },
    success: 'User saved',
  });
  return (
    <FormPanel form={form} title={`Edit ${name}`} submitLabel="Save">
      <TextField label="Name" {...form.field('name')} />
      <TextField label="Email" type="email" optional {...form.field('email')} />
      <TextField label="Description" optional {...form.field('description')} />
      <SelectField
        label="Default project"
        optional
        placeholder="None"
        hint="Where a sign-in starts. It gives no role."
        options={optionsOf(projects)}
        {...form.field('home')}
      />
      <SwitchField
        label="Enabled"
        hint="Disabling ends the user's sessions and tokens, and stops their credentials."
        {...form.field('enabled')}
      />
    </FormPanel>
  );
}

export function SetPasswordForm({ user }: { user: User }): ReactNode {
  const form = useForm({
    initial: { password: '' },
    validate: checkPassword,
    submit: (values, context) => updateUserAction(user.id, values, context),
    success: 'Password set',
  });
  return (
    <FormPanel
      form={form}
      title={`Set the password of ${user.name}`}
      description="Their sessions and tokens end. Their application credentials keep working."
      submitLabel="Set password"
    >
      <TextField
        label="New password"
        type="password"
        autoComplete="new-password"
        hint={LENGTH_HINT}
        {...form.field('password')}
      />
    </FormPanel>
  );
}

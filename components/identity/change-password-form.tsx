'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { TextField } from '@/components/ui/field';
import { MIN_PASSWORD_LENGTH } from '@/lib/identity/schemas';
import { changePasswordAction } from '@/lib/panel/actions/account';

export function ChangePasswordForm(): ReactNode {
  const form = useForm({
    initial: { original_password: '', password: '', repeated: '' },
    validate: ({ password, repeated }) => ({
      repeated: repeated === password ? undefined : 'This differs from the new password.',
    }),
    submit: ({ original_password, password }, context) =>
      changePasswordAction({ original_password, password }, context),
    success: 'Password changed',
  });
  return (
    <FormPanel
      form={form}
      title="Change your password"
      description="Your other sessions and your tokens end. Application credentials keep working."
      submitLabel="Change password"
    >
      <TextField
        label="Current password"
        type="password"
        autoComplete="current-password"
        {...form.field('original_password')}
      />
      <TextField
        label="New password"
        type="password"
        autoComplete="new-password"
        hint={`At least ${MIN_PASSWORD_LENGTH} characters.`}
        {...form.field('password')}
      />
      <TextField
        label="Repeat it"
        type="password"
        autoComplete="new-password"
        {...form.field('repeated')}
      />
    </FormPanel>
  );
}

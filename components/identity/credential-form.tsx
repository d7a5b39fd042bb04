'use client';

import { type ReactNode, useState } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { useActor } from '@/components/session/actor';
import { CodeBlock } from '@/components/ui/code-block';
import { SelectField, TextField } from '@/components/ui/field';
import { SecretPanel } from '@/components/ui/secret-panel';
import { weakerRole } from '@/lib/auth/roles';
import type { NewCredential } from '@/lib/identity';
import { createCredentialAction } from '@/lib/panel/actions/account';

import { cloudsYaml } from './clouds-yaml';
import { RoleField } from './role-field';

const DAY_MS = 24 * 60 * 60 * 1000;
const LIFETIMES = [
  { value: '7', label: 'In 7 days' },
  { value: '30', label: 'In 30 days' },
  { value: '90', label: 'In 90 days' },
  { value: '365', label: 'In a year' },
  { value: 'never', label: 'Never' },
];

function expiryAfter(days: string): string | null {
  return days === 'never' ? null : new Date(Date.now() + Number(days) * DAY_MS).toISOString();
}

export function CredentialForm({ origin }: { origin: string }): ReactNode {
  const actor = useActor();
  const [created, setCreated] = useState<NewCredential>();
  const form = useForm({
    initial: { name: '', description: '', role: weakerRole(actor.role, 'member'), days: '90' },
    aliases: { roles: 'role', expires_at: 'days' },
    submit: ({ role, days, ...text }, context) =>
      createCredentialAction(
        {
          ...text,
          roles: [{ name: role }],
          expires_at: expiryAfter(days),
        },
        context,
      ),
    onSuccess: setCreated,
  });
  if (created) return <CredentialPanel origin={origin} credential={created} />;
  return (
    <FormPanel
      form={form}
      title="New application credential"
      description={`It acts as you in ${actor.projectName}, and never with more than your own role.`}
      submitLabel="Create credential"
    >
      <TextField label="Name" placeholder="terraform" {...form.field('name')} />
      <TextField label="Description" optional {...form.field('description')} />
      <RoleField atMost={actor.role} {...form.field('role')} />
      <SelectField label="Expires" options={LIFETIMES} {...form.field('days')} />
    </FormPanel>
  );
}

function CredentialPanel({
  origin,
  credential,
}: {
  origin: string;
  credential: NewCredential;
}): ReactNode {
  return (
    <SecretPanel noun="secret" title={`${credential.name} is ready`}>
      <p className="pt-2">
        Save this as <code className="font-mono text-xs">~/.config/openstack/clouds.yaml</code>:
      </p>
      <CodeBlock label="clouds.yaml" code={cloudsYaml(origin, credential)} />
      <p className="pt-2">Then try it:</p>
      <CodeBlock label="command" code="openstack --os-cloud portcullis security group list" />
    </SecretPanel>
  );
}

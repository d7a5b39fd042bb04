'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { hrefOf } from '@/components/links/object-link';
import type { CreatePanelProps } from '@/components/objects/create-panel-props';
import { checkName, NameFields } from '@/components/objects/name-fields';
import { useRouter } from '@/components/ui/navigation';
import { SwitchField } from '@/components/ui/toggles';
import {
  createSecurityGroupAction,
  updateSecurityGroupAction,
} from '@/lib/panel/actions/security-groups';
import type { GroupView } from '@/lib/views/security-groups';

const STATEFUL_HINT =
  'Replies to allowed traffic pass by themselves. In a stateless group they need rules of their own.';

export function CreateGroupPanel({ projectId, disabledReason }: CreatePanelProps): ReactNode {
  const router = useRouter();
  const form = useForm({
    initial: { name: '', description: '', stateful: true },
    validate: checkName,
    submit: (values, context) =>
      createSecurityGroupAction({ ...values, project_id: projectId }, context),
    success: 'Security group created',
    onSuccess: ({ id }) => router.replace(hrefOf('security_group', id)),
  });
  return (
    <FormPanel
      form={form}
      title="New security group"
      description="It starts with two rules that let all traffic out, and lets nothing in."
      submitLabel="Create security group"
      disabledReason={disabledReason}
    >
      <NameFields form={form} example="web" />
      <SwitchField label="Stateful" hint={STATEFUL_HINT} {...form.field('stateful')} />
    </FormPanel>
  );
}

export function EditGroupPanel({ group }: { group: GroupView }): ReactNode {
  const { id, name, description, stateful } = group;
  const form = useForm({
    initial: { name, description, stateful },
    revision: group.revision_number,
    validate: checkName,
    submit: (values, context, revision) =>
      updateSecurityGroupAction({ id, revision }, values, context),
    success: 'Security group saved',
  });
  const hasMembers = group.memberCount > 0;
  return (
    <FormPanel
      form={form}
      title="Edit security group"
      submitLabel="Save"
      disabledReason={group.denial}
    >
      <NameFields form={form} />
      <SwitchField
        label="Stateful"
        hint={hasMembers ? 'This can change only while the group has no members.' : STATEFUL_HINT}
        disabled={hasMembers}
        {...form.field('stateful')}
      />
    </FormPanel>
  );
}

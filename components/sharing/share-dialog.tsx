'use client';

import { type ReactNode, useState } from 'react';

import { FormDialog } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { useActor } from '@/components/session/actor';
import { Button } from '@/components/ui/button';
import { TextField } from '@/components/ui/field';
import { Notice } from '@/components/ui/notice';
import { nameOf } from '@/components/ui/text';
import { CheckboxField } from '@/components/ui/toggles';
import { denialReason } from '@/lib/auth/permissions';
import type { SharedKind } from '@/lib/model/schemas/shares';
import { shareAction } from '@/lib/panel/actions/shares';

export interface SharedObject {
  kind: SharedKind;
  id: string;
  name: string;
}

export function ShareButton({
  object,
  disabledReason,
}: {
  object: SharedObject;
  disabledReason?: string;
}): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        variant="ghost"
        size="sm"
        disabledReason={disabledReason}
        onClick={() => setOpen(true)}
      >
        Share
      </Button>
      {isOpen && <ShareDialog object={object} onClose={() => setOpen(false)} />}
    </>
  );
}

function ShareDialog({
  object,
  onClose,
}: {
  object: SharedObject;
  onClose: () => void;
}): ReactNode {
  const everyoneDenial = denialReason(useActor(), 'share:everyone');
  const form = useForm({
    initial: { project: '', everyone: false },
    validate: ({ project, everyone }) => ({
      project: everyone || project.trim() !== '' ? undefined : 'Enter a project’s name or ID.',
    }),
    submit: ({ project, everyone }, context) =>
      shareAction(object.kind, object.id, everyone ? '*' : project.trim(), context),
    aliases: { target_project: 'project', target_tenant: 'project' },
    success: 'Shared',
    onSuccess: onClose,
  });
  return (
    <FormDialog
      form={form}
      title={`Share ${nameOf(object)}`}
      description={`The other project can see and use this ${object.kind === 'network' ? 'network' : 'group'}, but cannot change it.`}
      submitLabel="Share"
      onClose={onClose}
    >
      <TextField
        label="Project"
        hint="Its exact name, or its ID."
        disabled={form.values.everyone}
        {...form.field('project')}
      />
      <CheckboxField
        label="Share with every project"
        hint={everyoneDenial ?? 'Projects made later are included.'}
        disabled={everyoneDenial !== undefined}
        {...form.field('everyone')}
      />
      {object.kind === 'network' && (
        <Notice tone="warn" title="Their guests will be your neighbours">
          They get addresses in its subnets, so every rule that admits such a prefix admits them
          too.
        </Notice>
      )}
      {object.kind === 'security_group' && (
        <Notice tone="warn" title="They can choose addresses that this group admits">
          The other project can put its interfaces in this group, with any addresses it likes. Every
          rule that names the group as its source or destination then admits those addresses too.
        </Notice>
      )}
    </FormDialog>
  );
}

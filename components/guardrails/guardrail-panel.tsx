'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { ListField, SelectField, TextField } from '@/components/ui/field';
import { Segmented } from '@/components/ui/toggles';
import type { ShownGuardrail } from '@/lib/analysis/guardrails/schema';
import { createGuardrailAction, replaceGuardrailAction } from '@/lib/panel/actions/guardrails';
import type { GuardrailsView } from '@/lib/views/guardrails';

import { bodyOf, errorsOf, sentenceOf, valuesOf } from './guardrail-form';

const MODES = [
  { value: 'never', label: 'Never these' },
  { value: 'only', label: 'Nothing but these' },
] as const;
const DIRECTIONS = [
  { value: 'ingress', label: 'Ingress' },
  { value: 'egress', label: 'Egress' },
] as const;
const ACTIONS = [
  { value: 'warn', label: 'Warn' },
  { value: 'refuse', label: 'Refuse' },
] as const;

export function GuardrailPanel({
  guardrail,
  projects,
}: Pick<GuardrailsView, 'projects'> & { guardrail: ShownGuardrail | undefined }): ReactNode {
  const form = useForm({
    initial: valuesOf(guardrail),
    revision: guardrail?.revision_number,
    validate: errorsOf,
    submit: (values, context, revision) =>
      guardrail
        ? replaceGuardrailAction({ id: guardrail.id, revision }, bodyOf(values), context)
        : createGuardrailAction(bodyOf(values), context),
    success: 'Guardrail saved',
  });
  const { values } = form;
  const project = projects.find(({ id }) => id === values.project_id);
  const sentence = sentenceOf(values, project?.name);
  return (
    <FormPanel
      form={form}
      title={guardrail ? 'Edit guardrail' : 'New guardrail'}
      description="What already breaks it stays open, and becomes a finding."
      submitLabel="Save guardrail"
      summary={
        <p role="status" className="rounded-md border bg-sunken px-3 py-2.5 wrap-anywhere">
          {sentence ?? <span className="text-faint">The guardrail reads back here.</span>}
        </p>
      }
    >
      <TextField label="Name" placeholder="no-public-ssh" {...form.field('name')} />
      <div className="grid gap-4 sm:grid-cols-[3fr_2fr]">
        <Segmented label="Statement" options={MODES} {...form.field('mode')} />
        <Segmented label="Direction" options={DIRECTIONS} {...form.field('direction')} />
      </div>
      <ListField
        label="Services"
        hint="Such as tcp/22, udp/500-600, ssh, icmp or any."
        {...form.field('services')}
      />
      <ListField
        label={values.direction === 'ingress' ? 'From' : 'To'}
        hint="internet (every public address), anywhere, or prefixes."
        {...form.field('remote')}
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField
          label="Project"
          placeholder="Every project"
          options={projects.map(({ id, name }) => ({ value: id, label: name }))}
          {...form.field('project_id')}
        />
        <TextField
          label="Security group"
          optional
          placeholder="Every interface"
          {...form.field('security_group')}
        />
      </div>
      <Segmented label="When a change breaks it" options={ACTIONS} {...form.field('action')} />
      <TextField label="Description" optional {...form.field('description')} />
    </FormPanel>
  );
}

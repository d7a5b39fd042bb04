'use client';

import type { ReactNode } from 'react';

import { OperatorSentence } from '@/components/coverage/operator-sentence';
import { FormPanel } from '@/components/form/form';
import { type Form, useForm } from '@/components/form/use-form';
import { hrefOf } from '@/components/links/object-link';
import { SelectField, TextField } from '@/components/ui/field';
import { useRouter } from '@/components/ui/navigation';
import { Notice } from '@/components/ui/notice';
import {
  closeGuardrailAction,
  createOperatorPolicyAction,
  updateOperatorPolicyAction,
} from '@/lib/panel/actions/operator-policies';
import type { ClosureView, PolicyChoices, PolicyHeading } from '@/lib/views/operator-policies';

import { bodyOf, errorsOf, type HeadingValues, valuesOf } from './policy-form';

const RULES_SHOWN = 12;

export function CreatePolicyPanel({ projects, freePriority }: PolicyChoices): ReactNode {
  const router = useRouter();
  const form = useForm({
    initial: valuesOf(undefined, freePriority),
    validate: errorsOf,
    submit: (values, context) =>
      createOperatorPolicyAction({ ...bodyOf(values), rules: [] }, context),
    success: 'Operator policy created',
    onSuccess: ({ id }) => router.replace(hrefOf('operator_policy', id)),
  });
  return (
    <FormPanel
      form={form}
      title="New operator policy"
      description="It starts with no rules, and changes no traffic until you add one."
      submitLabel="Create operator policy"
    >
      <HeadingFields form={form} projects={projects} />
    </FormPanel>
  );
}

export function EditPolicyPanel({
  policy,
  projects,
}: PolicyChoices & { policy: PolicyHeading }): ReactNode {
  const form = useForm({
    initial: valuesOf(policy, policy.priority),
    revision: policy.revision_number,
    validate: errorsOf,
    previewed: true,
    submit: (values, context, revision) =>
      updateOperatorPolicyAction({ id: policy.id, revision }, bodyOf(values), context),
    success: 'Operator policy saved',
    describe: (field, value) =>
      field === 'project_id'
        ? (projects.find(({ id }) => id === value)?.name ?? 'every project')
        : undefined,
  });
  return (
    <FormPanel form={form} title="Edit operator policy" submitLabel="Save policy">
      <HeadingFields form={form} projects={projects} />
    </FormPanel>
  );
}

export function ClosurePanel({
  closure: { guardrail, heading, priority, rules, caveats },
  projects,
}: PolicyChoices & { closure: ClosureView }): ReactNode {
  const router = useRouter();
  const form = useForm({
    initial: valuesOf(heading, priority),
    validate: errorsOf,
    previewed: true,
    submit: (values, context) => closeGuardrailAction(guardrail, bodyOf(values), context),
    success: 'Operator policy created',
    onSuccess: ({ id }) => router.replace(hrefOf('operator_policy', id)),
  });
  const summary = (
    <ol aria-label="Its rules" className="space-y-1 rounded-md border bg-sunken px-3 py-2.5">
      {rules.slice(0, RULES_SHOWN).map((rule, index) => (
        <li key={index}>
          <OperatorSentence {...rule} />
        </li>
      ))}
      {rules.length > RULES_SHOWN && (
        <li className="text-muted">and {rules.length - RULES_SHOWN} more</li>
      )}
    </ol>
  );
  return (
    <FormPanel
      form={form}
      title="Close it for everyone"
      description={`Guardrail ${guardrail.name} says: ${guardrail.text}. This policy enforces that, whatever security groups allow.`}
      submitLabel="Create operator policy"
      disabledReason={rules.length === 0 ? 'There is nothing that a rule could deny.' : undefined}
      summary={summary}
    >
      <HeadingFields form={form} projects={projects} />
      {caveats.length > 0 && (
        <Notice>
          {caveats.map((caveat) => (
            <p key={caveat}>{caveat}</p>
          ))}
        </Notice>
      )}
    </FormPanel>
  );
}

function HeadingFields({
  form,
  projects,
}: Pick<PolicyChoices, 'projects'> & { form: Form<HeadingValues> }): ReactNode {
  return (
    <>
      <TextField label="Name" placeholder="baseline" {...form.field('name')} />
      <TextField
        label="Description"
        optional
        hint="The projects that it binds can read the policy."
        {...form.field('description')}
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
          hint="Any group of this name."
          {...form.field('security_group')}
        />
      </div>
      <TextField
        label="Priority"
        inputMode="numeric"
        mono
        hint="The lowest is tried first. Each policy needs its own."
        {...form.field('priority')}
      />
    </>
  );
}

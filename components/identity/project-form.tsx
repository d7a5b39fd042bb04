'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { TextField } from '@/components/ui/field';
import { useRouter } from '@/components/ui/navigation';
import { SwitchField } from '@/components/ui/toggles';
import type { Project } from '@/lib/identity';
import { createProjectAction, updateProjectAction } from '@/lib/panel/actions/admin';

import { editedFields } from './edited-fields';

export function ProjectForm({ project }: { project?: Project }): ReactNode {
  const router = useRouter();
  const { name = '', description = '', enabled = true } = project ?? {};
  const initial = { name, description, enabled };
  const form = useForm({
    initial,
    submit: (values, context) =>
      project
        ? updateProjectAction(project.id, editedFields(initial, values), context)
        : createProjectAction(values, context),
    success: project ? 'Project saved' : 'Project created',
    onSuccess: project ? undefined : ({ id }: Project) => router.replace(`/admin/projects/${id}`),
  });
  return (
    <FormPanel
      form={form}
      title={project ? `Edit ${project.name}` : 'New project'}
      description={!project && 'It starts with a default security group, and no members.'}
      submitLabel={project ? 'Save' : 'Create project'}
    >
      <TextField label="Name" {...form.field('name')} />
      <TextField label="Description" optional {...form.field('description')} />
      <SwitchField
        label="Enabled"
        hint="Nobody can work in a disabled project. Its rules stay enforced."
        {...form.field('enabled')}
      />
    </FormPanel>
  );
}

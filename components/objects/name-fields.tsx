import type { ReactNode } from 'react';

import type { FieldErrors, Form } from '@/components/form/use-form';
import { TextField } from '@/components/ui/field';

export interface Naming {
  name: string;
  description: string;
}

export function checkName({ name }: Naming): FieldErrors<Naming> {
  return { name: name.trim() === '' ? 'Give it a name.' : undefined };
}

export function NameFields({
  form,
  example,
}: {
  form: Pick<Form<Naming>, 'field'>;
  example?: string;
}): ReactNode {
  return (
    <>
      <TextField label="Name" placeholder={example} {...form.field('name')} />
      <TextField label="Description" optional {...form.field('description')} />
    </>
  );
}

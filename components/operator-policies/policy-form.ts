import type { FieldErrors } from '@/components/form/use-form';
import { checkName } from '@/components/objects/name-fields';
import type { ClosureView, PolicyRow } from '@/lib/views/operator-policies';

export type HeadingValues = Record<
  'name' | 'description' | 'priority' | 'project_id' | 'security_group',
  string
>;

export function valuesOf(
  heading: ClosureView['heading'] | undefined,
  priority: number | undefined,
): HeadingValues {
  return {
    name: heading?.name ?? '',
    description: heading?.description ?? '',
    priority: String(priority ?? ''),
    project_id: heading?.project_id ?? '',
    security_group: heading?.security_group ?? '',
  };
}

export function errorsOf(values: HeadingValues): FieldErrors<HeadingValues> {
  const isWhole = /^\d+$/.test(values.priority.trim());
  return { ...checkName(values), priority: isWhole ? undefined : 'Enter a whole number.' };
}

export function bodyOf(values: HeadingValues): object {
  return {
    ...values,
    priority: Number(values.priority),
    project_id: values.project_id || null,
    security_group: values.security_group.trim() || null,
  };
}

/** As in "Members of groups named web, in every project". */
export function scopeOf({ security_group, projectName }: PolicyRow): string {
  const place = projectName === null ? 'every project' : `project ${projectName}`;
  return security_group === null
    ? `Every interface in ${place}`
    : `Members of groups named ${security_group}, in ${place}`;
}

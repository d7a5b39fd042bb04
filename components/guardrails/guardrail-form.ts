import type { FieldErrors } from '@/components/form/use-form';
import type { ShownGuardrail } from '@/lib/analysis/guardrails/schema';
import { describeStatement } from '@/lib/policy/guardrails/guardrail';
import { parseRemotes, parseServices } from '@/lib/policy/guardrails/terms';
import type { Parsed } from '@/lib/policy/parsed';

type Values = Pick<ShownGuardrail, 'name' | 'description' | 'direction' | 'mode' | 'action'> &
  Record<'project_id' | 'security_group' | 'remote' | 'services', string>;

export function valuesOf(guardrail: ShownGuardrail | undefined): Values {
  return {
    name: guardrail?.name ?? '',
    description: guardrail?.description ?? '',
    project_id: guardrail?.project_id ?? '',
    security_group: guardrail?.security_group ?? '',
    direction: guardrail?.direction ?? 'ingress',
    remote: guardrail?.remote.join(', ') ?? 'internet',
    mode: guardrail?.mode ?? 'never',
    services: guardrail?.services.join(', ') ?? '',
    action: guardrail?.action ?? 'warn',
  };
}

export function errorsOf({ name, remote, services }: Values): FieldErrors<Values> {
  const errorOf = (parsed: Parsed<unknown>) => (parsed.ok ? undefined : parsed.message);
  return {
    name: name.trim() ? undefined : 'Enter a name.',
    remote: errorOf(parseRemotes(remote)),
    services: errorOf(parseServices(services)),
  };
}

export function bodyOf(values: Values): object {
  return { ...values, project_id: values.project_id || null, security_group: groupOf(values) };
}

/** Undefined while a list cannot be read. */
export function sentenceOf(values: Values, projectName: string | undefined): string | undefined {
  const [remote, services] = [parseRemotes(values.remote), parseServices(values.services)];
  if (!remote.ok || !services.ok) return undefined;
  const statement = describeStatement({
    ...values,
    security_group: groupOf(values),
    remote: remote.value.map(({ text }) => text),
    services: services.value.map(({ text }) => text),
  });
  const scope = projectName === undefined ? 'every project' : `project ${projectName}`;
  const fate = values.action === 'refuse' ? 'is refused' : 'gets a warning';
  return `${statement}, in ${scope}. A change that breaks this ${fate}.`;
}

function groupOf({ security_group }: Values): string | null {
  return security_group.trim() || null;
}

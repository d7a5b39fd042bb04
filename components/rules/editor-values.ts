// What the editors of a group's rules and of a policy's have in common.
import type { FieldErrors } from '@/components/form/use-form';
import type { Names } from '@/lib/policy/describe-rule';
import type { RuleForm } from '@/lib/policy/rule-form/form';
import { readForm } from '@/lib/policy/rule-form/read-form';
import type { RuleChoices } from '@/lib/views/rule-editor';

import { expiryProblem } from './expiry-field';

export const DIRECTIONS = [
  { value: 'ingress', label: 'Ingress' },
  { value: 'egress', label: 'Egress' },
] as const;

export const ALIASES: Record<string, keyof RuleForm> = {
  expires_at: 'expiry',
  port_group_id: 'ports',
  remote_ip_prefix: 'addresses',
  remote_group_id: 'addresses',
  remote_address_group_id: 'addresses',
};

export function namesOf({ portGroups, groups, addressGroups }: RuleChoices): Names {
  return new Map([...portGroups, ...groups, ...addressGroups].map(({ id, name }) => [id, name]));
}

/** `web-tcp`, or `web-tcp-2` if that is taken. It says nothing of the ports, which may change. */
export function freeName(
  groupName: string,
  { protocol }: RuleForm,
  { portGroups }: RuleChoices,
): string {
  const taken = new Set(portGroups.map(({ name }) => name));
  const stem = `${[...groupName].slice(0, 60).join('')}-${protocol.trim().toLowerCase()}`;
  let name = stem;
  for (let suffix = 2; taken.has(name); suffix += 1) name = `${stem}-${suffix}`;
  return name;
}

export function problemsOf(values: RuleForm): FieldErrors<RuleForm> {
  const problems = readForm(values).problems.map(({ field, message }) => [field, message]);
  const expiry = expiryProblem(values.expiry);
  return { ...Object.fromEntries(problems), ...(expiry && { expiry }) };
}

export function describeChoice(
  field: keyof RuleForm,
  value: unknown,
  names: Names,
): string | undefined {
  if (field === 'portGroupId') return names.get(String(value));
  if (field !== 'remote' || !(value instanceof Object)) return undefined;
  return 'id' in value ? (names.get(String(value.id)) ?? 'a group') : 'anywhere';
}

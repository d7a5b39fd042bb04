import { changedFields, type Snapshot } from '@/lib/model/changed-fields';
import type { Write } from '@/lib/model/context';
import { ruleUpdate } from '@/lib/model/schemas/rules';
import { deleteRule } from '@/lib/resources/rules/change';
import { createRules } from '@/lib/resources/rules/create';
import { createSecurityGroup } from '@/lib/resources/security-groups/write';

import { rulesIn } from '../names';

export const RULE_FIELDS = Object.keys(ruleUpdate.shape);

export function pick(object: Snapshot, fields: readonly string[]): Snapshot {
  return Object.fromEntries(Object.entries(object).filter(([field]) => fields.includes(field)));
}

export function hasExpired({ expires_at }: Snapshot): boolean {
  return typeof expires_at === 'string' && Date.parse(expires_at) <= Date.now();
}

export function settingsOfRule(rule: Snapshot): Snapshot {
  return pick(rule, [...RULE_FIELDS, 'tags']);
}

export function isSameRule(one: Snapshot, other: Snapshot): boolean {
  return changedFields(settingsOfRule(one), settingsOfRule(other)).length === 0;
}

/** Makes a group with the rules of a deleted one, less those that would have expired by now. */
export async function restoreGroup(
  write: Write,
  input: Snapshot,
  deleted: Snapshot,
): Promise<{ id: string }> {
  const group = await createSecurityGroup(write, input);
  const wanted = rulesIn(deleted).filter((rule) => !hasExpired(rule));

  // A new group starts open to egress, which the deleted one may not have been.
  const initial = group.security_group_rules;
  for (const rule of initial) {
    if (!wanted.some((other) => isSameRule(rule, other))) await deleteRule(write, { id: rule.id });
  }
  const missing = wanted
    .filter((rule) => !initial.some((other) => isSameRule(rule, other)))
    .map((rule) => ({
      ...settingsOfRule(rule),
      security_group_id: group.id,
      remote_group_id: rule.remote_group_id === deleted.id ? group.id : rule.remote_group_id,
    }));
  while (missing.length > 0) await createRules(write, missing.splice(0, write.limits.bulkItems));
  return group;
}

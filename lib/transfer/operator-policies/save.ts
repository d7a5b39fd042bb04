import { findExisting, referencesOf } from '@/lib/activity/names';
import { describePolicyChange } from '@/lib/activity/policy-changes';
import type { FieldChange } from '@/lib/activity/schema';
import type { Read, Write } from '@/lib/model/context';
import type {
  OperatorPolicyFields,
  ShownOperatorPolicy,
  ShownOperatorRule,
} from '@/lib/model/schemas/operator-policies';
import type { Names } from '@/lib/policy/describe-rule';
import { nameOf } from '@/lib/policy/name-of';
import { fingerprintOf } from '@/lib/policy/normalize-rule';
import type { Action, RuleFields } from '@/lib/policy/rule';
import {
  createOperatorPolicy,
  replaceOperatorPolicy,
} from '@/lib/resources/operator-policies/write';

export type WantedRule = Omit<ShownOperatorRule, 'id'>;
export type WantedPolicy = Omit<OperatorPolicyFields, 'rules'> & { rules: WantedRule[] };

export interface Saved {
  policy: ShownOperatorPolicy;
  result: 'created' | 'configured' | 'unchanged';
  /** What differs, a line each. */
  details: string[];
}

export function toWantedRule(
  rule: RuleFields & { action: Action; description: string; expires_at: Date | null },
): WantedRule {
  return {
    action: rule.action,
    direction: rule.direction,
    ethertype: rule.ethertype,
    protocol: rule.protocol,
    port_range_min: rule.port_range_min,
    port_range_max: rule.port_range_max,
    port_group_id: rule.port_group_id,
    remote_ip_prefix: rule.remote_ip_prefix,
    remote_group_id: rule.remote_group_id,
    remote_address_group_id: rule.remote_address_group_id,
    description: rule.description,
    expires_at: rule.expires_at?.toISOString() ?? null,
  };
}

/** Makes a policy what a file says. Rules that differ only in spelling, or in how the directions mingle, stay. */
export async function savePolicy(
  write: Write,
  before: ShownOperatorPolicy | undefined,
  wanted: WantedPolicy,
): Promise<Saved> {
  const rules = before && keyOf(before.rules) === keyOf(wanted.rules) ? before.rules : wanted.rules;
  const policy = before
    ? await replaceOperatorPolicy(write, before, { ...wanted, rules })
    : await createOperatorPolicy(write, wanted);
  const names = await namesInPolicies(write, [before, policy]);
  const details = describePolicyChange({ before, after: policy }, names).map(lineOf);
  const isSame = before?.revision_number === policy.revision_number;
  return { policy, details, result: !before ? 'created' : isSame ? 'unchanged' : 'configured' };
}

export async function namesInPolicies(
  { db }: Read,
  policies: readonly (ShownOperatorPolicy | undefined)[],
): Promise<Names> {
  const found = await findExisting(
    db,
    policies.flatMap((policy) => referencesOf(policy)),
  );
  return new Map([...found].map(([id, { name }]) => [id, nameOf({ id, name })]));
}

function keyOf(rules: readonly WantedRule[]): string {
  const sorted = rules.toSorted((a, b) => a.direction.localeCompare(b.direction));
  return JSON.stringify(
    sorted.map((rule) => [rule.action, fingerprintOf(rule), rule.description, rule.expires_at]),
  );
}

function lineOf({ field, before, after }: FieldChange): string {
  if (before === null || after === null) return `${after ? '+' : '-'} ${field}: ${after ?? before}`;
  return `~ ${field}: ${before === after ? after : `${before} → ${after}`}`;
}

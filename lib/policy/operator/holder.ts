import type { Names } from '../describe-rule';
import type { OperatorRule, Rule } from '../rule';
import { QUARANTINE } from './policy';

export const HOLDER_KINDS = ['security_group', 'operator_policy', 'quarantine'] as const;

/** What a rule's `groupId` stands for. */
export type HolderKind = (typeof HOLDER_KINDS)[number];

export function isOperatorRule(rule: Rule): rule is OperatorRule {
  return 'action' in rule;
}

export function holderOf(rule: Rule): HolderKind {
  if (!isOperatorRule(rule)) return 'security_group';
  return rule.groupId === QUARANTINE ? 'quarantine' : 'operator_policy';
}

/** `web`, `operator policy baseline` or `the quarantine`: what follows "in". */
export function holderText(holder: HolderKind, name: string): string {
  if (holder === 'quarantine') return 'the quarantine';
  return holder === 'operator_policy' ? `operator policy ${name}` : name;
}

export function holderTextOf(rule: Rule, names: Names): string {
  return holderText(holderOf(rule), names.get(rule.groupId) ?? '');
}

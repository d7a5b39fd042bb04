import type { RuleFields } from '../rule';
import { BLANK_FORM, formOf, type RuleForm } from './form';

const TEXT_FIELDS = ['protocol', 'ports', 'icmpType', 'icmpCode', 'addresses'] as const;

/** A rule with an address as its far end, as text for a link to the rule editor. */
export function prefillOf(rule: RuleFields): string {
  const form = formOf({ ...rule, description: '' });
  const filled = ['direction' as const, ...TEXT_FIELDS].filter((field) => form[field] !== '');
  return new URLSearchParams(filled.map((field) => [field, form[field]])).toString();
}

/** Whatever a link holds is only typed text: the editor reads and previews it like any other. */
export function prefilledForm(prefill: string): RuleForm {
  const params = new URLSearchParams(prefill);
  const typed = TEXT_FIELDS.map((field) => [field, params.get(field) ?? BLANK_FORM[field]]);
  const direction = params.get('direction') === 'egress' ? 'egress' : 'ingress';
  return { ...BLANK_FORM, ...Object.fromEntries(typed), direction };
}

import { changedFields, type Snapshot } from '@/lib/model/changed-fields';
import type { ShownOperatorRule } from '@/lib/model/schemas/operator-policies';
import { describeRule, type Names, sentenceText } from '@/lib/policy/describe-rule';
import { toRule } from '@/lib/policy/rule';

import { describeField } from './differences';
import { policyRulesIn } from './names';
import type { FieldChange } from './schema';

const SETTINGS = ['priority', 'project_id', 'security_group', 'description'];

type States = { before?: Snapshot; after?: Snapshot };

/** As in "Deny TCP 22 from 10.0.0.0/8". A port group's entries have a history of their own. */
export function operatorRuleText(rule: Omit<ShownOperatorRule, 'id'>, names: Names): string {
  const meaning = toRule({ ...rule, id: '', security_group_id: '' });
  const parts = describeRule({ ...meaning, action: rule.action }, names).filter(
    ({ kind }) => !rule.port_group_id || kind !== 'ports',
  );
  const until = rule.expires_at ? `, until ${rule.expires_at}` : '';
  const description = rule.description && ` (${rule.description})`;
  return `${sentenceText(parts)}${until}${description}`;
}

/** What differs between two states of an operator policy: its settings, then rule by rule. */
export function describePolicyChange(states: States, names: Names): FieldChange[] {
  const { before, after } = states;
  const fields = before && after ? changedFields(before, after) : SETTINGS;
  const worded = (policy?: Snapshot): Snapshot | undefined =>
    policy && { ...policy, project_id: policy.project_id ?? 'every project' };
  const settings = fields
    .filter((field) => field !== 'rules')
    .map((field) => describeField(field, { before: worded(before), after: worded(after) }, names))
    .filter((field) => field.before ?? field.after);
  return [...settings, ...describeRules(states, names)];
}

/** A rule is known by its id, which it keeps while it means the same. */
function describeRules({ before, after }: States, names: Names): FieldChange[] {
  const [was, is] = [policyRulesIn(before), policyRulesIn(after)];
  const earlier = new Map(was.map(({ id }, at) => [id, at]));
  const kept = new Set(is.map(({ id }) => id));
  const textOf = (rule: ShownOperatorRule): string => operatorRuleText(rule, names);
  // Rules of two directions never meet, so their order among each other is no news.
  const unmoved = new Set(
    ['ingress', 'egress'].flatMap((each) =>
      longestRise(
        is.flatMap(({ id, direction }) => (direction === each ? (earlier.get(id) ?? []) : [])),
      ),
    ),
  );

  const removed = was.flatMap((rule, at) =>
    kept.has(rule.id) ? [] : { field: `rule ${at + 1}`, before: textOf(rule), after: null },
  );
  const others = is.flatMap((rule, at): FieldChange | [] => {
    const from = earlier.get(rule.id) ?? -1;
    const old = was[from];
    if (!old) return { field: `rule ${at + 1}`, before: null, after: textOf(rule) };
    const isSame = old.description === rule.description && old.expires_at === rule.expires_at;
    if (isSame && unmoved.has(from)) return [];
    const field = unmoved.has(from) ? `rule ${at + 1}` : `rule ${from + 1}, moved to ${at + 1}`;
    return { field, before: textOf(old), after: textOf(rule) };
  });
  return [...removed, ...others];
}

/** The longest rising subsequence. The rest are the fewest moves that explain a new order. */
function longestRise(numbers: readonly number[]): number[] {
  type Link = { value: number; previous?: Link };
  const tails: Link[] = [];
  for (const value of numbers) {
    const at = tails.findLastIndex((tail) => tail.value < value);
    tails[at + 1] = { value, previous: tails[at] };
  }
  const rise: number[] = [];
  for (let link = tails.at(-1); link; link = link.previous) rise.push(link.value);
  return rise;
}

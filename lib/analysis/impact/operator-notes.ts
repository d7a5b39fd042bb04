import { describeRule, type Names, sentenceText } from '@/lib/policy/describe-rule';
import { rulesDeciding } from '@/lib/policy/evaluator';
import type { Filter } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import { type Effect, effectsBetween } from '@/lib/policy/impact/effects';
import { blockOf } from '@/lib/policy/impact/gain';
import { QUARANTINE } from '@/lib/policy/operator/policy';
import type { OperatorRule, Remote } from '@/lib/policy/rule';
import { overlap } from '@/lib/policy/sets/blocks';
import { servicesOf } from '@/lib/policy/sets/service-set';

import type { Comparison } from './comparisons';

const RULES_NAMED = 2;
const VERBS = { allow: 'allows', deny: 'denies', pass: 'passes' };
const IN_DOUBT =
  "Another project's addresses are not compared with operator rules, so more or less may change than is told";

/** What the change would do by the groups' rules alone. Empty where no operator rule has a say. */
export function effectsOfGroups({ before, after }: Comparison): Effect[] {
  if (!after.operatorRules?.length) return [];
  const alone = (filter: Filter): Filter => ({ ...filter, operatorRules: [] });
  return effectsBetween(alone(before), alone(after));
}

/** Names the policies that undo some of what the groups would open or close. Where `isIdle`, also those that do it already. */
export function overrideNotes(
  { after }: Comparison,
  ofGroups: readonly Effect[],
  names: Names,
  isIdle: boolean,
): string[] {
  const alike = groupBy(ofGroups, ({ direction, effect }) => `${direction} ${effect}`);
  const deciding = new Set(
    [...alike.values()].flatMap((effects) => {
      const [{ direction, effect }] = effects;
      return rulesDeciding(after, direction, effects.map(blockOf)).filter(
        ({ action }) => isIdle || (action === 'deny') === (effect === 'opens'),
      );
    }),
  );
  return [...groupBy([...deciding], ({ groupId }) => groupId)].map(([id, rules]) => {
    if (id === QUARANTINE) return 'The quarantine overrides this until it is lifted';
    const more = rules.length - RULES_NAMED;
    const told = rules.slice(0, RULES_NAMED).map((rule) => ruleText(rule, names));
    const list = [...told, ...(more > 0 ? [`and ${more} more`] : [])].join('; ');
    return `Operator policy ${names.get(id)} overrides this where it ${list}`;
  });
}

/** Says so where an operator rule could meet a concealed group's real addresses. */
export function operatorDoubts(
  { before, after, standIns, changesAbove }: Comparison,
  ofGroups: readonly Effect[],
): string[] {
  if (!standIns) return [];
  if (changesAbove) return [IN_DOUBT];
  const isConcealed = (remote: Remote): boolean =>
    'id' in remote && standIns.concealed.has(remote.id);
  const above = [...(before.operatorRules ?? []), ...(after.operatorRules ?? [])];
  const isInDoubt = above.some((rule) =>
    ofGroups.some(
      ({ direction, family, remote, services }) =>
        rule.direction === direction &&
        rule.family === family &&
        (isConcealed(rule.remote) || (isConcealed(remote) && rule.remote.kind !== 'anywhere')) &&
        overlap(servicesOf(rule), services),
    ),
  );
  return isInDoubt ? [IN_DOUBT] : [];
}

/** As in "denies TCP 22 from anywhere over IPv4". */
export function ruleText(rule: OperatorRule, names: Names): string {
  const [, ...traffic] = describeRule(rule, names);
  return `${VERBS[rule.action]} ${sentenceText(traffic)}`;
}

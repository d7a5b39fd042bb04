import type { OperatorPolicy } from '../operator/policy';
import { fateOf } from '../operator/shares';
import type { OperatorRule } from '../rule';
import { alwaysWith, policiesText } from './rules-above';
import type { FindingDraft, FindingKind, Inventory } from './types';

/** A rule counts only if it stays shadowed on every interface, whoever joins a group, for as long as it lasts. */
export const shadowedRules: FindingKind = {
  name: 'shadowed_operator_rule',
  label: 'Shadowed',
  find(inventory) {
    const { operator } = inventory;
    return operator?.isExamined
      ? operator.policies.flatMap((policy) => findIn(policy, operator.policies, inventory))
      : [];
  },
};

function findIn(
  policy: OperatorPolicy,
  policies: readonly OperatorPolicy[],
  { addresses, names }: Inventory,
): FindingDraft[] {
  const ordered = alwaysWith(policy, policies);
  const concealed = new Set(
    ordered.flatMap(({ remote }) => (remote.kind === 'group' ? remote.id : [])),
  );
  const withLists = new Set(ordered.flatMap(({ remote }) => ('id' in remote ? remote.id : [])));
  return policy.rules.flatMap((rule) => {
    const operatorRules = ordered.filter((each) => endOf(each) >= endOf(rule));
    const { hasEffect, overrides, grantedBy } = fateOf(rule, {
      operatorRules,
      addresses,
      concealed,
    });
    const whole = overrides.filter(({ isWhole }) => isWhole);
    const earlier = [
      ...new Set([...(whole.length > 0 ? whole : overrides).map(({ by }) => by), ...grantedBy]),
    ];
    if (hasEffect || earlier.length === 0) return [];
    const isContrary = earlier.some(({ action }) => action !== rule.action);
    // A feed may drop an entry at any time, and the rule that was deleted for it would then be missed.
    if (!isContrary && fateOf(rule, { operatorRules, addresses, concealed: withLists }).hasEffect)
      return [];
    const outcome = isContrary
      ? 'To give it effect, move it above them.'
      : 'They do the same, so it can be deleted.';
    return {
      severity: isContrary ? 'medium' : 'low',
      subject: { kind: 'operator_policy', id: policy.id, name: policy.name },
      title: 'An operator rule is never reached',
      detail: `Earlier rules of ${policiesText(earlier, names)} match all that it does. ${outcome}`,
      ruleIds: [rule.id],
      causeIds: earlier.map(({ id }) => id),
      fix: null,
    };
  });
}

function endOf({ expiresAt }: OperatorRule): number {
  return expiresAt?.getTime() ?? Infinity;
}

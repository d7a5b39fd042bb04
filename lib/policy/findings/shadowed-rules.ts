import type { OperatorPolicy } from '../operator/policy';
import { alwaysWith, shadowsOver, whateverIsListed } from '../operator/shadowing';
import { policiesText } from './rules-above';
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
  const withAnyLists = whateverIsListed(ordered);
  return policy.rules.flatMap((rule) => {
    const earlier = shadowsOver(rule, { operatorRules: ordered, addresses, concealed });
    if (earlier.length === 0) return [];
    const isContrary = earlier.some(({ action }) => action !== rule.action);
    // A feed may drop an entry at any time, and the rule that was deleted for it would then be missed.
    if (!isContrary && shadowsOver(rule, withAnyLists).length === 0) return [];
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

import { type Above, fateOf } from '../operator/shares';
import type { OperatorRule, Rule } from '../rule';
import { deletingRule } from './edits';
import { aboveGroups, aboveMembers, policiesText } from './rules-above';
import type { FindingDraft, FindingKind, Inventory, ManagedRules, OwnSecurityGroup } from './types';

export const overriddenRules: FindingKind = {
  name: 'overridden_rule',
  label: 'Overridden',
  find: (inventory) =>
    inventory.operator?.policies.length
      ? [
          ...inventory.groups.flatMap((group) => findIn(group, inventory, !group.isShared)),
          ...inventory.managed.flatMap((group) => findIn(group, inventory, false)),
        ]
      : [],
};

/** Only where it holds for each of the project's members. Those of a shared group may be under policies that its owner cannot read. */
function findIn(
  group: OwnSecurityGroup | ManagedRules,
  inventory: Inventory,
  canDelete: boolean,
): FindingDraft[] {
  const cases = aboveMembers({ ...group, isShared: false }, inventory);
  const alone = aboveGroups([group.id], inventory);
  return group.rules.flatMap((rule) => {
    const denies = deniesOfAll(rule, cases);
    if (!denies) return [];
    const isLasting = denies.every(({ expiresAt }) => !expiresAt) && !!deniesOfAll(rule, [alone]);
    const after = isLasting
      ? 'It would take effect if the policy were removed.'
      : 'It takes effect wherever and whenever that ends.';
    return {
      severity: group.hasMembers ? 'medium' : 'low',
      subject: group,
      title: `A rule is overridden by ${policiesText(denies, inventory.names)}`,
      detail: `It has no effect${group.isShared ? ' in this project' : ''}, since an operator denies what it admits. ${after}`,
      ruleIds: [rule.id],
      causeIds: denies.map(({ id }) => id),
      fix: canDelete && isLasting ? deletingRule(rule) : null,
    };
  });
}

/** The denies that leave it nothing in every case, if they do. */
function deniesOfAll(rule: Rule, cases: readonly Above[]): OperatorRule[] | undefined {
  const denies = new Set<OperatorRule>();
  for (const above of cases) {
    const { hasEffect, overrides } = fateOf(rule, above);
    if (hasEffect || overrides.length === 0) return undefined;
    const whole = overrides.filter(({ isWhole }) => isWhole);
    for (const { by } of whole.length > 0 ? whole : overrides) denies.add(by);
  }
  return [...denies];
}

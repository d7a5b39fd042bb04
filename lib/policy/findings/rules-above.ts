import type { Names } from '../describe-rule';
import { groupBy } from '../group-by';
import { appliesTo, operatorRulesFor } from '../operator/policy';
import type { Above } from '../operator/shares';
import { rememberedPair } from '../remembered';
import type { Rule } from '../rule';
import type { Inventory, RuleHolder } from './types';

const LIST = new Intl.ListFormat('en');

/** Over the project's interfaces that are in just these groups. */
export function aboveGroups(
  groupIds: readonly string[],
  { operator, addresses }: Inventory,
  projectId = operator?.projectId ?? '',
): Above {
  const operatorRules = operatorRulesFor(operator?.policies ?? [], { projectId, groupIds });
  return { operatorRules, addresses, concealed: operator?.concealed };
}

/** The distinct ways in which operator rules lie above a group's members, or above its first member if it has none. */
export const aboveMembers = rememberedPair((group: RuleHolder, inventory: Inventory): Above[] => {
  const { projectId = '', policies = [] } = inventory.operator ?? {};
  const combinations = group.memberGroups?.length ? group.memberGroups : [[group.id]];
  const alike = groupBy(combinations, (groupIds) =>
    policies.map((policy) => appliesTo(policy, { projectId, groupIds })).join(),
  );
  return [
    ...[...alike.values()].map(([groupIds]) => aboveGroups(groupIds, inventory)),
    // Its members in other projects are not under this project's policies.
    ...(group.isShared ? [aboveGroups([group.id], inventory, '')] : []),
  ];
});

/** `operator policy baseline`, or `operator policies a and b`. */
export function policiesText(rules: readonly Rule[], names: Names): string {
  const ids = [...new Set(rules.map(({ groupId }) => groupId))];
  return `operator ${ids.length > 1 ? 'policies' : 'policy'} ${LIST.format(ids.map((id) => names.get(id) ?? id))}`;
}

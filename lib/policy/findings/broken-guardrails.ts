import { describeStatement, forbiddenBy } from '../guardrails/guardrail';
import { closing } from './sensitive-services';
import type { FindingKind, Inventory, FindingDraft, Violation } from './types';

export const brokenGuardrails: FindingKind = {
  name: 'guardrail',
  label: 'Breaks a guardrail',
  find: (inventory) =>
    (inventory.violations ?? []).flatMap((each) =>
      observe(each, inventory).map((draft) => ({ ...draft, guardrail: each.guardrail.name })),
    ),
};

function observe(
  { guardrail, packet, cause, policy }: Violation,
  inventory: Inventory,
): FindingDraft[] {
  const title = `Guardrail ${guardrail.name} is broken`;
  const detail = `It says: ${describeStatement(guardrail)}. Yet ${packet} passes.`;
  if (cause.kind === 'interface') {
    const advice = cause.isFiltered
      ? "The rule is in another project's group, or is kept for a load balancer."
      : 'Port security is off, or it is in monitor mode.';
    const explained = `${detail} ${policy ? `Operator policy ${policy} allows it, whatever the groups say.` : advice}`;
    return [{ severity: 'high', subject: cause, title, detail: explained, ruleIds: [], fix: null }];
  }

  const group = inventory.groups.find(({ id }) => id === cause.rule.groupId);
  if (!group) return [];
  const { rule } = cause;
  const fix = closing(forbiddenBy(guardrail).services, rule, group, inventory);
  const severity = group.hasMembers ? 'high' : 'medium';
  return [{ severity, subject: group, title, detail, ruleIds: [rule.id], fix }];
}

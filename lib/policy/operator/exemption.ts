import { prefixesOverlap } from '../prefix';
import type { OperatorRule } from '../rule';
import { meets } from '../sets/edges';
import { servicesOf } from '../sets/service-set';
import { appliesTo, type OperatorPolicy, type PolicyTarget } from './policy';

/** A policy that an interface has come under, and the later one that it may overrule. */
export interface Exemption {
  readonly by: OperatorPolicy;
  readonly from: OperatorPolicy;
}

/** Whether joining groups lifts something that bound the interface. A named group may come to hold any address. */
export function findExemption(
  policies: readonly OperatorPolicy[],
  before: PolicyTarget,
  after: PolicyTarget,
): Exemption | undefined {
  const binding = policies.filter((policy) => appliesTo(policy, before));
  for (const by of policies) {
    if (binding.includes(by) || !appliesTo(by, after)) continue;
    const from = binding.find(
      (later) =>
        later.priority > by.priority &&
        by.rules.some((rule) => later.rules.some((other) => mayOverrule(rule, other))),
    );
    if (from) return { by, from };
  }
  return undefined;
}

/**
 * Whether a project hurts only itself by adding addresses to the group that this rule names. It picks
 * them freely, so they may be the monitoring host's, or anyone's that another project relies on.
 */
export function mayGrowRemote(
  policies: readonly OperatorPolicy[],
  rule: OperatorRule,
  projectId: string,
): boolean {
  if (rule.action !== 'deny') return false;
  if (policies.find(({ id }) => id === rule.groupId)?.projectId !== projectId) return false;
  const rules = policies
    .filter((policy) => (policy.projectId ?? projectId) === projectId)
    .flatMap((policy) => policy.rules);
  return !rules.slice(rules.indexOf(rule) + 1).some((later) => mayOverrule(rule, later));
}

/** A deny counts too: a member must not shut out what an operator allows. */
function mayOverrule(first: OperatorRule, later: OperatorRule): boolean {
  return later.action !== 'pass' && first.action !== later.action && mayMeet(first, later);
}

/** Whether some packet could match both, whatever addresses their groups come to hold. */
export function mayMeet(first: OperatorRule, later: OperatorRule): boolean {
  if (first.direction !== later.direction || first.family !== later.family) return false;
  const [a, b] = [first.remote, later.remote];
  if (a.kind === 'prefix' && b.kind === 'prefix' && !prefixesOverlap(a.prefix, b.prefix))
    return false;
  return meets(servicesOf(first), servicesOf(later));
}

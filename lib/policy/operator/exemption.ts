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

function mayOverrule(first: OperatorRule, later: OperatorRule): boolean {
  if (first.action === 'deny' || later.action === 'pass' || first.action === later.action)
    return false;
  if (first.direction !== later.direction || first.family !== later.family) return false;
  const [a, b] = [first.remote, later.remote];
  if (a.kind === 'prefix' && b.kind === 'prefix' && !prefixesOverlap(a.prefix, b.prefix))
    return false;
  return meets(servicesOf(first), servicesOf(later));
}

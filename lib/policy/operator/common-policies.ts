import { appliesTo, type OperatorPolicy, type PolicyTarget } from './policy';

/**
 * The policies that surely have their say for the members of each of these groups, taken alone. One that allows
 * or passes for only some of them can overrule all that follow it.
 */
export function commonPolicies(
  policies: readonly OperatorPolicy[],
  target: PolicyTarget,
): OperatorPolicy[] {
  const bindsAll = (policy: OperatorPolicy): boolean =>
    target.groupIds.every((id) => appliesTo(policy, { ...target, groupIds: [id] }));
  const binding = policies.filter((policy) => appliesTo(policy, target));
  const end = binding.findIndex(
    (policy) => !bindsAll(policy) && policy.rules.some(({ action }) => action !== 'deny'),
  );
  return binding.slice(0, end < 0 ? undefined : end).filter(bindsAll);
}

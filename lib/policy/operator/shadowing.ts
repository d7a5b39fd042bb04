import type { OperatorRule } from '../rule';
import { appliesTo, type OperatorPolicy } from './policy';
import { type Above, fateOf } from './shares';

/** The rules that lie above every interface that the policy can ever apply to, with its own. */
export function alwaysWith(
  policy: OperatorPolicy,
  policies: readonly OperatorPolicy[],
): OperatorPolicy['rules'] {
  // The groups of one policy share a name, so any of them stands for all.
  const target = { projectId: policy.projectId ?? '', groupIds: policy.groupIds ?? [] };
  return policies
    .filter((each) => each === policy || appliesTo(each, target))
    .flatMap(({ rules }) => rules);
}

/** The earlier rules that between them match all that this one does, for as long as it lasts. None if it is ever reached. */
export function shadowsOver(rule: OperatorRule, above: Required<Above>): OperatorRule[] {
  const operatorRules = above.operatorRules.filter((each) => endOf(each) >= endOf(rule));
  const { hasEffect, overrides, grantedBy } = fateOf(rule, { ...above, operatorRules });
  const whole = overrides.filter(({ isWhole }) => isWhole);
  const earlier = (whole.length > 0 ? whole : overrides).map(({ by }) => by);
  return hasEffect ? [] : [...new Set([...earlier, ...grantedBy])];
}

/** For `shadowsOver`, with groups and lists that may hold anything. So no address need be read. */
export function whateverIsListed(operatorRules: readonly OperatorRule[]): Required<Above> {
  const ids = operatorRules.flatMap(({ remote }) => ('id' in remote ? remote.id : []));
  return { operatorRules, addresses: new Map(), concealed: new Set(ids) };
}

function endOf({ expiresAt }: OperatorRule): number {
  return expiresAt?.getTime() ?? Infinity;
}

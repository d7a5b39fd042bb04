import type { OperatorRule } from '../rule';
import { overlap, without } from '../sets/blocks';
import { servicesOf } from '../sets/service-set';
import { appliesTo, type OperatorPolicy } from './policy';
import { type Above, fateOf, widestOf } from './shares';

/** A rule that meets more is cut into too many pieces, so it is held only against those that are wider. */
const MOST_COMPARED = 100;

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
  const operatorRules = [...likeliestShadows(rule, above), rule];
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

/** Leaving some out can hide that a rule is shadowed, and never makes one seem so. */
function likeliestShadows(rule: OperatorRule, above: Required<Above>): OperatorRule[] {
  const [addresses, services] = [widestOf(rule, above), servicesOf(rule)];
  const met = above.operatorRules
    .slice(0, above.operatorRules.indexOf(rule))
    .filter(
      (each) =>
        each.direction === rule.direction &&
        endOf(each) >= endOf(rule) &&
        overlap(addresses, widestOf(each, above)) &&
        overlap(services, servicesOf(each)),
    );
  if (met.length <= MOST_COMPARED) return met;
  const isWider = (each: OperatorRule): boolean =>
    without(addresses, widestOf(each, above)).length +
      without(services, servicesOf(each)).length ===
    0;
  return met.filter(isWider).slice(0, MOST_COMPARED);
}

function endOf({ expiresAt }: OperatorRule): number {
  return expiresAt?.getTime() ?? Infinity;
}

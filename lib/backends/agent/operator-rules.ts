import { entriesOfList, toOrderedRule } from '@/lib/compile/director/operator';
import { type ObjectKey, objectKey } from '@/lib/compile/object-key';
import { sourcesOf } from '@/lib/model/affected-by';
import type { PolicySnapshot } from '@/lib/model/policy-snapshot';
import { appliesTo, operatorRulesFor, type PolicyTarget } from '@/lib/policy/operator/policy';
import { formatPrefix, type Prefix } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';
import type { OperatorRule } from '@/lib/policy/rule';

import type { SentRules } from './directed';
import { digestOf } from './version';

export interface OperatorLayer {
  rules: readonly OperatorRule[];
  /** Undefined if there are no rules. */
  sent: SentRules | undefined;
  /** The policies, and what they name. */
  reads: ObjectKey[];
}

const versionedList = remembered((addresses: readonly Prefix[]) => {
  const prefixes = entriesOfList(addresses);
  return { prefixes, version: digestOf(prefixes) };
});

/** Gives a function for an interface's operator rules. Interfaces under the same policies share one answer. */
export function operatorLayers({
  operatorPolicies,
  addresses,
}: Pick<PolicySnapshot, 'operatorPolicies' | 'addresses'>): (
  target: PolicyTarget,
) => OperatorLayer {
  const layers = new Map<string, OperatorLayer>();
  const nameOf = (id: string): string => digestOf([id]);

  const compile = (name: string, rules: readonly OperatorRule[]): SentRules => {
    const ruleSet = { name, rules: rules.map((rule) => toOrderedRule(rule, nameOf)) };
    const ids = new Set(rules.flatMap(({ remote }) => ('id' in remote ? remote.id : [])));
    const lists = [...ids].map((id) => {
      const listed = addresses.get(id);
      if (!listed) throw new RangeError('the addresses of a remote were not loaded');
      return { name: nameOf(id), ...versionedList(listed) };
    });
    const own = digestOf(ruleSet);
    return {
      ruleSet: { ...ruleSet, version: own },
      lists,
      version: digestOf([own, ...lists.map(({ version }) => version)]),
    };
  };

  return (target) => {
    const { quarantine } = target;
    const ids = quarantine
      ? []
      : operatorPolicies.flatMap((policy) => (appliesTo(policy, target) ? policy.id : []));
    const key = quarantine ? `quarantine ${quarantine.allow.map(formatPrefix)}` : ids.join();
    let layer = layers.get(key);
    if (!layer) {
      const rules = operatorRulesFor(operatorPolicies, target);
      const reads = [
        ...ids.map((id) => objectKey('operator_policy', id)),
        ...new Set(rules.flatMap(sourcesOf)),
      ];
      layer = { rules, reads, sent: rules.length > 0 ? compile(nameOf(key), rules) : undefined };
      layers.set(key, layer);
    }
    return layer;
  };
}

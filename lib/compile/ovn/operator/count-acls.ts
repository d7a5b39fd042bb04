import { mayMeet } from '@/lib/policy/operator/exemption';
import type { OperatorPolicy, PolicyTarget } from '@/lib/policy/operator/policy';
import { remembered } from '@/lib/policy/remembered';
import type { OperatorRule } from '@/lib/policy/rule';
import { sumOf } from '@/lib/policy/sum-of';

import { EVERY_PORT, PortSets, type PortSetSpec } from './port-sets';

/** The interfaces that stand alike before operator policies. */
export interface PortKind extends PolicyTarget {
  readonly isStateless: boolean;
}

/** About how many ACLs the policies take for these ports, without compiling any. It stops counting past `most`. */
export function countAcls(
  policies: readonly OperatorPolicy[],
  kinds: readonly PortKind[],
  most = Infinity,
): number {
  const sets = new PortSets(policies);
  const passes = policies.flatMap(({ rules }) => rules).filter(({ action }) => action === 'pass');
  const cutters = remembered((rule: OperatorRule) =>
    passes.filter((pass) => sets.priorityOf(pass) > sets.priorityOf(rule) && mayCut(pass, rule)),
  );
  const piecesOf = (rules: readonly OperatorRule[], counting: OperatorPolicy[]): number => {
    const ids = new Set(counting.map(({ id }) => id));
    return sumOf(rules, (rule) => {
      const pieces = 1 + cutters(rule).filter((pass) => ids.has(pass.groupId)).length;
      // A deny of some ports has a second ACL, for fragments.
      return rule.action === 'deny' && rule.selector.kind !== 'all' ? 2 * pieces : pieces;
    });
  };
  const aclsOf = (spec: PortSetSpec): number => {
    if (spec.kind === 'stateless-replies') {
      const applying = sets.applying(spec.policyIds);
      const allows = applying
        .flatMap(({ rules }) => rules)
        .filter(({ action }) => action === 'allow');
      return 2 * piecesOf(allows, applying);
    }
    if (spec.kind !== 'rules') return 0;
    const { own, counting } = sets.policiesOf(spec);
    const written = own.flatMap(({ rules }) => rules).filter(({ action }) => action !== 'pass');
    return piecesOf(written, counting);
  };

  const seen = new Set([EVERY_PORT.key]);
  let count = aclsOf(EVERY_PORT.spec);
  for (const kind of kinds) {
    for (const { key, spec } of sets.of({ ...kind, uuid: '', isOpen: false, alsoIn: [] })) {
      if (count > most) return count;
      // A Port_Group costs about as much as an ACL.
      if (!seen.has(key)) count += 1 + aclsOf(spec);
      seen.add(key);
    }
  }
  return count;
}

/** A pass from anywhere, or of every service, only makes a rule smaller. Any other may split it. */
function mayCut(pass: OperatorRule, rule: OperatorRule): boolean {
  return pass.remote.kind !== 'anywhere' && pass.protocol !== null && mayMeet(pass, rule);
}

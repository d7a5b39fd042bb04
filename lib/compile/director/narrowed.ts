// For an agent that knows no operator rules, and whose ACL can only allow.
import { settleSteps, stepsOf } from '@/lib/policy/evaluator';
import { type Filter, ruleBlock } from '@/lib/policy/filter';
import type { Family } from '@/lib/policy/prefix';
import { icmpOf, portProtocol } from '@/lib/policy/protocol';
import type { Rule, Selector } from '@/lib/policy/rule';
import { prefixesOf } from '@/lib/policy/sets/address-set';
import { subtractBlocks } from '@/lib/policy/sets/blocks';
import { holdsAll } from '@/lib/policy/sets/edges';
import { ALL_SERVICES, portsIn, servicesOf, type ServiceSet } from '@/lib/policy/sets/service-set';

import type { GroupPolicy } from './acl';

/** What is left of "anywhere" after a longer list is more than a host takes. */
const MOST_EDGES = 200;

const OCTETS = Array.from({ length: 256 }, (_, value) => value);

/** The groups' rules less what operator rules deny, but for denies of long lists. It is never wider than the groups. */
export function lessWhatIsDenied(
  groups: GroupPolicy,
  operatorRules: Filter['operatorRules'],
): GroupPolicy {
  const addresses = new Map(groups.addresses);
  const rules = (['ingress', 'egress'] as const).flatMap((direction) => {
    const steps = stepsOf({ operatorRules, addresses }, direction).filter(
      (step) => step.addresses.length <= MOST_EDGES,
    );
    const { denied } = settleSteps(steps, ({ rule }) => rule.action === 'allow');
    return groups.rules
      .filter((rule) => rule.direction === direction)
      .flatMap((rule) => {
        const block = ruleBlock(rule, groups.addresses);
        return subtractBlocks(block, denied).flatMap((piece): Rule[] => {
          if (piece === block) return [rule];
          const remote = { kind: 'address-group', id: `piece ${addresses.size}` } as const;
          addresses.set(remote.id, prefixesOf(piece.addresses));
          return selectorsIn(piece.services, rule.family).map((part) => ({
            ...rule,
            ...part,
            remote,
          }));
        });
      });
  });
  return { ...groups, rules, addresses };
}

/** Leaves out an ICMP type that has lost some of its codes, and protocol 0, which an old agent's flows take for any. */
function selectorsIn(services: ServiceSet, family: Family): Pick<Rule, 'protocol' | 'selector'>[] {
  const all: Selector = { kind: 'all' };
  if (holdsAll(services, ALL_SERVICES)) return [{ protocol: null, selector: all }];
  return OCTETS.slice(1).flatMap((protocol) => {
    const isHeld = (selector: Selector): boolean =>
      holdsAll(services, servicesOf({ protocol, selector }));
    const parts = (): Selector[] => {
      if (portProtocol(protocol))
        return [{ kind: 'ports', ports: portsIn(services, protocol), portGroupId: null }];
      const types = protocol === icmpOf(family) ? OCTETS : [];
      return types.map((type): Selector => ({ kind: 'icmp', type, code: null })).filter(isHeld);
    };
    return (isHeld(all) ? [all] : parts()).map((selector) => ({ protocol, selector }));
  });
}

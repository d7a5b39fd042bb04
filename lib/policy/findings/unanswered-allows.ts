import { allowancesOf } from '../evaluator';
import { CLIENT_PORTS } from '../explain/replies';
import { type Filter, ruleBlock } from '../filter';
import { alreadyAdmitted, gainOver } from '../impact/gain';
import { isOperatorRule } from '../operator/holder';
import { isConcealed } from '../operator/shares';
import { portSet } from '../port-set';
import { icmpOf, portProtocol, TCP, UDP } from '../protocol';
import type { Direction, Rule } from '../rule';
import { clipBlocks, overlap } from '../sets/blocks';
import { servicesOf, type ServiceSet } from '../sets/service-set';
import { aboveGroups, policiesText } from './rules-above';
import type { FindingDraft, FindingKind, Inventory, OwnSecurityGroup } from './types';

const UNTRACKED = 'A stateless rule admits the same requests, so they are not tracked';
const OPPOSITE: Record<Direction, Direction> = { ingress: 'egress', egress: 'ingress' };

/** A stateless rule keeps a request from being tracked even where an operator allows it, and only TCP and ICMP replies can be told by their headers. */
export const unansweredAllows: FindingKind = {
  name: 'unanswered_operator_allow',
  label: "No return path for an operator's allow",
  find: (inventory) =>
    inventory.operator?.policies.length
      ? inventory.groups
          .filter((group) => !group.stateful)
          .flatMap((group) => findIn(group, inventory))
      : [],
};

function findIn(group: OwnSecurityGroup, inventory: Inventory): FindingDraft[] {
  const stuck = new Map<Rule, Set<string>>();
  group.memberRules.forEach((rules, index) => {
    const above = aboveGroups(group.memberGroups?.[index] ?? [group.id], inventory);
    const operatorRules = above.operatorRules?.filter(({ remote }) => !isConcealed(remote, above));
    const filter = { ...above, operatorRules, rules, portSecurity: true };
    for (const direction of ['ingress', 'egress'] as const) {
      for (const [allow, own] of unanswered(group, filter, direction))
        stuck.set(allow, (stuck.get(allow) ?? new Set()).add(own.id));
    }
  });
  return [...stuck].map(([allow, own]) => ({
    severity: 'medium',
    subject: group,
    title: `What ${policiesText([allow], inventory.names)} allows has no return path`,
    detail: `${UNTRACKED}, and the members' ${OPPOSITE[allow.direction]} rules do not admit all replies. Allow the replies, or narrow that rule.`,
    ruleIds: [allow.id],
    causeIds: [...own],
    fix: null,
  }));
}

/** Each operator's allow, with a rule of the group that leaves some of its requests without replies. */
function unanswered(
  group: OwnSecurityGroup,
  filter: Filter,
  direction: Direction,
): [allow: Rule, own: Rule][] {
  const allowed = allowancesOf({ ...filter, rules: [] }, direction).filter(({ rule }) =>
    isOperatorRule(rule),
  );
  if (allowed.length === 0) return [];
  const back = alreadyAdmitted(allowancesOf(filter, OPPOSITE[direction]));
  return allowed.flatMap((allowance) =>
    group.rules.flatMap((own): [Rule, Rule][] => {
      if (own.direction !== direction) return [];
      const protocol = own.protocol ?? allowance.rule.protocol ?? UDP;
      if (protocol === TCP || protocol === icmpOf(own.family)) return [];
      const isStuck = clipBlocks([allowance], ruleBlock(own, filter.addresses))
        .filter(({ services }) =>
          overlap(services, servicesOf({ protocol, selector: { kind: 'all' } })),
        )
        .some(
          ({ addresses }) =>
            gainOver({ addresses, services: repliesOf(protocol) }, back).length > 0,
        );
      return isStuck ? [[allowance.rule, own]] : [];
    }),
  );
}

function repliesOf(protocol: number): ServiceSet {
  const toClients = { kind: 'ports', ports: portSet([CLIENT_PORTS]), portGroupId: null } as const;
  return servicesOf({ protocol, selector: portProtocol(protocol) ? toClients : { kind: 'all' } });
}

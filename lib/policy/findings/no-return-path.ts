import { ECHO, echo } from '../explain/packet';
import { CLIENT_PORTS } from '../explain/replies';
import { allowancesOf, stepsOf } from '../evaluator';
import { groupBy } from '../group-by';
import {
  admitsSome,
  type AlreadyAdmitted,
  alreadyAdmitted,
  gainOver,
  MANY_EDGES,
} from '../impact/gain';
import { type Above, fateOf, isConcealed } from '../operator/shares';
import { LAST_PORT, portSet } from '../port-set';
import { portProtocol, TCP, UDP } from '../protocol';
import { type Direction, type OperatorRule, remoteKey, type Rule, type Selector } from '../rule';
import type { AddressSet } from '../sets/address-set';
import { holdsAll, holdsPoint, uniteEdges } from '../sets/edges';
import { servicePoint, servicesOf, type ServiceSet } from '../sets/service-set';
import { aboveGroups, policiesText } from './rules-above';
import type { FindingKind, OwnSecurityGroup, Inventory, FindingDraft } from './types';

/**
 * What a fix opens for replies. Clients behind NAT come from any high port; a member's own clients
 * never go below 32768, which keeps most of its listening ports closed.
 */
const REPLY_PORTS: Record<Direction, Selector> = {
  egress: between(1024, LAST_PORT),
  ingress: between(CLIENT_PORTS.min, LAST_PORT),
};

export const noReturnPath: FindingKind = {
  name: 'no_return_path',
  label: 'No return path',
  find: (inventory) =>
    inventory.groups
      .filter((group) => !group.stateful)
      .flatMap((group) => findIn(group, inventory)),
};

function between(min: number, max: number): Selector {
  return { kind: 'ports', ports: portSet([{ min, max }]), portGroupId: null };
}

/** One way in which members are filtered. */
interface Case extends Record<Direction, AlreadyAdmitted> {
  readonly above: Above;
}

/** What an operator denies counts as admitted here, since no rule could mend it. A block list would cost a copy for each rule. */
function caseOf(rules: readonly Rule[], above: Above): Case {
  const { addresses } = above;
  const operatorRules = above.operatorRules?.filter(({ remote }) => !isConcealed(remote, above));
  const admitted = (direction: Direction): AlreadyAdmitted =>
    alreadyAdmitted([
      ...allowancesOf({ rules, addresses, portSecurity: true }, direction),
      ...stepsOf({ operatorRules, addresses }, direction).filter(
        (step) => step.rule.action === 'allow' || step.addresses.length <= MANY_EDGES,
      ),
    ]);
  return { above, ingress: admitted('ingress'), egress: admitted('egress') };
}

function findIn(group: OwnSecurityGroup, inventory: Inventory): FindingDraft[] {
  const cases = (group.memberRules.length > 0 ? group.memberRules : [group.rules]).map(
    (rules, index) =>
      caseOf(rules, aboveGroups(group.memberGroups?.[index] ?? [group.id], inventory)),
  );
  const unanswered = group.rules.flatMap((rule) => {
    const reply = replyTo(rule);
    // A lasting opening is no answer to a rule that will go away.
    if (!reply || rule.expiresAt) return [];
    const problems = cases.flatMap((each) => problemIn(each, rule, reply) ?? []);
    return problems.length > 0
      ? [{ rule, reply, denies: problems.flatMap(({ denies }) => denies) }]
      : [];
  });

  const byReply = groupBy(unanswered, ({ reply: { direction, family, protocol, remote } }) =>
    [direction, family, protocol, remoteKey(remote)].join(),
  );
  return [...byReply.values()].map((same) => {
    const { id, ...reply } = same[0].reply;
    const denies = [...new Set(same.flatMap((each) => each.denies))];
    const way = reply.direction === 'egress' ? 'out' : 'back in';
    const cause =
      denies.length > 0 ? `${policiesText(denies, inventory.names)} does` : "its members' rules do";
    const unless = reply.protocol === UDP ? ' That is fine only if none are expected.' : '';
    const edits = [{ type: 'add-rule', rule: reply, description: 'Replies' } as const];
    return {
      severity: group.hasMembers ? 'medium' : 'low',
      subject: group,
      title: `${same.length > 1 ? `${same.length} stateless rules have` : 'A stateless rule has'} no return path`,
      detail: `The group is stateless, and ${cause} not let all replies ${way}.${unless}`,
      ruleIds: same.map(({ rule }) => rule.id),
      ...(denies.length > 0 && { causeIds: denies.map((deny) => deny.id) }),
      // Under a deny the new rule would do nothing now, and open its ports unseen later.
      fix: denies.length > 0 ? null : { title: 'Allow the replies', edits },
    };
  });
}

/** Undefined if all that passes by the rule is answered. `denies` are the operator's rules that take ports of the replies altogether. */
function problemIn(each: Case, rule: Rule, reply: Rule): { denies: OperatorRule[] } | undefined {
  const requests = fateOf(rule, each.above);
  if (!requests.hasEffect) return undefined;
  const addresses = uniteEdges(requests.shares.map((share) => share.addresses));
  const { overrides, shares } = fateOf(reply, each.above, {
    addresses,
    services: neededFor(reply),
  });
  const denies = overrides.flatMap(({ by, isWhole }) => (isWhole ? by : []));
  const isDenied = denies.length > 0 && shares.length === 0 && !mayBeReturnPath(rule, reply);
  return isDenied || !answers(each[reply.direction], rule, reply, addresses)
    ? { denies }
    : undefined;
}

/** The rule that would admit the replies, for the protocols that are known to have any. */
export function replyTo(rule: Rule): Rule | undefined {
  const { id, groupId, family, remote } = rule;
  const direction = rule.direction === 'ingress' ? 'egress' : 'ingress';
  const protocol = rule.protocol ?? TCP;
  const reply = { id, groupId, family, remote, direction, protocol } as const;
  if (portProtocol(protocol)) return { ...reply, selector: REPLY_PORTS[direction] };

  const request = servicePoint(echo(family, 'request'));
  if (!holdsPoint(servicesOf(rule), request)) return undefined;
  return { ...reply, selector: { kind: 'icmp', type: ECHO[family].reply, code: 0 } };
}

function neededFor(reply: Rule): ServiceSet {
  if (reply.selector.kind === 'icmp') return servicesOf(reply);
  return servicesOf({ ...reply, selector: between(CLIENT_PORTS.min, CLIENT_PORTS.max) });
}

/** Such a rule may itself be the return path of a rule for any port. */
function mayBeReturnPath(rule: Rule, reply: Rule): boolean {
  return reply.selector.kind !== 'icmp' && holdsAll(servicesOf(rule), neededFor(reply));
}

function answers(
  admitted: AlreadyAdmitted,
  rule: Rule,
  reply: Rule,
  addresses: AddressSet,
): boolean {
  if (!mayBeReturnPath(rule, reply))
    return gainOver({ addresses, services: neededFor(reply) }, admitted).length === 0;
  const services = servicesOf({ protocol: rule.protocol, selector: { kind: 'all' } });
  return admitsSome({ addresses, services }, admitted);
}

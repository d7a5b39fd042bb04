import { ECHO, echo } from '../explain/packet';
import { CLIENT_PORTS } from '../explain/replies';
import { allowancesOf } from '../evaluator';
import { type Filter, ruleBlock } from '../filter';
import { groupBy } from '../group-by';
import { admitsSome, type AlreadyAdmitted, alreadyAdmitted, gainOver } from '../impact/gain';
import { LAST_PORT, portSet } from '../port-set';
import { portProtocol, TCP, UDP } from '../protocol';
import { type Direction, remoteKey, type Rule, type Selector } from '../rule';
import { isEmptyBlock } from '../sets/blocks';
import { holdsAll, holdsPoint } from '../sets/edges';
import { servicePoint, servicesOf } from '../sets/service-set';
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

function findIn(group: OwnSecurityGroup, { addresses, operatorRules }: Inventory): FindingDraft[] {
  const filters = (group.memberRules.length > 0 ? group.memberRules : [group.rules]).map(
    (rules) => {
      const filter = { rules, addresses, operatorRules, portSecurity: true };
      return {
        ingress: alreadyAdmitted(allowancesOf(filter, 'ingress')),
        egress: alreadyAdmitted(allowancesOf(filter, 'egress')),
      };
    },
  );
  const unanswered = group.rules.flatMap((rule) => {
    const reply = replyTo(rule);
    // A lasting opening is no answer to a rule that will go away.
    if (!reply || rule.expiresAt || isEmptyBlock(ruleBlock(rule, addresses))) return [];
    const isStuck = filters.some(
      (admitted) => !answers(admitted[reply.direction], rule, reply, addresses),
    );
    return isStuck ? [{ rule, reply }] : [];
  });

  const byReply = groupBy(unanswered, ({ reply: { direction, family, protocol, remote } }) =>
    [direction, family, protocol, remoteKey(remote)].join(),
  );
  return [...byReply.values()].map((same) => {
    const { id, ...reply } = same[0].reply;
    const way = reply.direction === 'egress' ? 'out' : 'back in';
    const unless = reply.protocol === UDP ? ' That is fine only if none are expected.' : '';
    return {
      severity: group.hasMembers ? 'medium' : 'low',
      subject: group,
      title: `${same.length > 1 ? `${same.length} stateless rules have` : 'A stateless rule has'} no return path`,
      detail: `The group is stateless, and its members' rules do not let all replies ${way}.${unless}`,
      ruleIds: same.map(({ rule }) => rule.id),
      fix: {
        title: 'Allow the replies',
        edits: [{ type: 'add-rule', rule: reply, description: 'Replies' }],
      },
    };
  });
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

function answers(
  admitted: AlreadyAdmitted,
  rule: Rule,
  reply: Rule,
  addresses: Filter['addresses'],
): boolean {
  const holds = (needed: Rule): boolean =>
    gainOver(ruleBlock(needed, addresses), admitted).length === 0;
  if (reply.selector.kind === 'icmp') return holds(reply);

  const toClients = { ...reply, selector: between(CLIENT_PORTS.min, CLIENT_PORTS.max) };
  if (!holdsAll(servicesOf(rule), servicesOf(toClients))) return holds(toClients);
  // This may itself be the return path of a rule for any port, so any port will do.
  const anyPort = { ...reply, protocol: rule.protocol, selector: { kind: 'all' } } as const;
  return admitsSome(ruleBlock(anyPort, addresses), admitted);
}

// On an interface in stateless groups, operator rules judge replies as they do any other packet.
import { allowancesOf } from '../evaluator';
import { type Filter, ruleBlock } from '../filter';
import { LAST_PORT, portSet } from '../port-set';
import type { Family } from '../prefix';
import { ICMP, icmpOf, ICMPV6, SCTP, TCP, UDP } from '../protocol';
import { remembered } from '../remembered';
import { ICMP_REPLIES } from '../reply-packets';
import type { OperatorRule } from '../rule';
import { blocksMeet, clipBlocks, subtractBlocks } from '../sets/blocks';
import { edgesOf, holdsPoint, meets, subtractEdges, uniteEdges } from '../sets/edges';
import { servicePoint, servicesOnPorts, type ServiceSet } from '../sets/service-set';
import type { TrafficBlock } from '../sets/traffic-set';

/** Where most systems pick a client's port. */
const CLIENT_PORTS = portSet([{ min: 32_768, max: LAST_PORT }]);

const whole = (...protocols: number[]): ServiceSet =>
  edgesOf(
    protocols.map((protocol) => [
      servicePoint({ protocol }),
      servicePoint({ protocol: protocol + 1 }),
    ]),
  );
const WITH_PORTS = [TCP, UDP, SCTP];
/** The replies to an operator's allow of these always pass. */
const TOLD_BY_HEADERS = whole(TCP, ICMP, ICMPV6);
const ASYMMETRIC = whole(...WITH_PORTS, ICMP, ICMPV6);

/** Those of the `added` rules of `after` that leave some requests of a stateless interface without their replies. */
export function breakingReplies(
  { before, after }: Record<'before' | 'after', Filter>,
  added: readonly OperatorRule[],
): OperatorRule[] {
  const allowances = remembered((filter: Filter) => ({
    ingress: allowancesOf(filter, 'ingress'),
    egress: allowancesOf(filter, 'egress'),
  }));
  const ofGroups = { ...after, operatorRules: [] };
  return added.filter((rule) => {
    const { direction, family } = rule;
    const opposite = direction === 'ingress' ? 'egress' : 'ingress';
    const block = ruleBlock(rule, after.addresses);
    if (rule.action === 'deny') {
      const replies = allowances(after)
        [opposite].filter((each) => !('action' in each.rule))
        .map((each) => repliesTo(each, family));
      const lost = clipBlocks(replies, block).flatMap((each) =>
        subtractBlocks(each, allowances(after)[direction]),
      );
      return lost.some((each) =>
        allowances(before)[direction].some((was) => blocksMeet(was, each)),
      );
    }
    const untracked = allowances(after)
      [direction].filter((each) => each.rule === rule)
      .flatMap(({ addresses, services }) =>
        clipBlocks(allowances(ofGroups)[direction], {
          addresses,
          services: subtractEdges(services, TOLD_BY_HEADERS),
        }),
      );
    return untracked.some(
      (each) => subtractBlocks(repliesTo(each, family), allowances(after)[opposite]).length > 0,
    );
  });
}

function repliesTo({ addresses, services }: TrafficBlock, family: Family): TrafficBlock {
  const icmp = (type: number): number => servicePoint({ protocol: icmpOf(family), type, code: 0 });
  const toClients = WITH_PORTS.filter((protocol) => meets(whole(protocol), services)).map(
    (protocol) => servicesOnPorts(CLIENT_PORTS, protocol),
  );
  const answers = ICMP_REPLIES[family]
    .filter(([request]) => holdsPoint(services, icmp(request)))
    .map(([, reply]) => [icmp(reply), icmp(reply) + 1]);
  const alike = subtractEdges(services, ASYMMETRIC);
  return { addresses, services: uniteEdges([...toClients, ...answers, alike]) };
}

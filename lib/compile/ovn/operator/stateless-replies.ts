import { settleSteps, type Step } from '@/lib/policy/evaluator';
import { groupBy } from '@/lib/policy/group-by';
import { statelessReplies } from '@/lib/policy/operator/stateless-replies';
import { icmpOf, TCP } from '@/lib/policy/protocol';
import type { Direction } from '@/lib/policy/rule';
import { blocksMeet, common, joinByAddresses, subtractBlocks } from '@/lib/policy/sets/blocks';
import { holdsAll } from '@/lib/policy/sets/edges';
import { servicesOf } from '@/lib/policy/sets/service-set';

import { portExpression, PRIORITY } from '../acl';
import { placesIn, serviceMatches, setOf, UNFRAGMENTED } from './services';
import { purpose, type SetRows, withPlaces } from './set-rows';

const OPPOSITE = { ingress: 'egress', egress: 'ingress' } as const;

/** What is left of an address range without so many edges takes too many prefixes to write. */
const LONG_LIST_EDGES = 2000;

/**
 * A stateless rule keeps packets from conntrack whatever its priority, and a connection that is tracked
 * one way only breaks. So neither way of what an operator allows is tracked, where replies can be told.
 */
export function addStatelessReplies(rows: SetRows, steps: readonly Step[]): void {
  for (const direction of ['ingress', 'egress'] as const) {
    const forth = steps.filter(({ rule }) => rule.direction === direction);
    const { exact, wide, listed } = answeredOf(forth);
    for (const [place, step] of withPlaces([...exact, ...wide])) {
      const priority = wide.includes(step) ? PRIORITY.wideReplies : PRIORITY.statelessReplies;
      addAnswered(rows, place, step, priority);
    }
    for (const [place, step] of withPlaces(listed)) dropReplies(rows, place, step);
  }
}

/**
 * What the steps of one direction allow. An earlier block list is taken out of an allow that has few of
 * its entries. Any other allow stays `wide`, and what the lists deny of it is `listed`.
 */
function answeredOf(steps: readonly Step[]): Record<'exact' | 'wide' | 'listed', Step[]> {
  const lists = steps.filter((step) => step.rule.action === 'deny' && isLong(step));
  const { allowed } = settleSteps(
    steps.filter((step) => !lists.includes(step)),
    ({ rule }) => rule.action === 'allow',
  );
  const [exact, wide, listed]: [Step[], Step[], Step[]] = [[], [], []];
  for (const step of allowed) {
    const place = steps.findIndex(({ rule }) => rule === step.rule);
    const denied = lists
      .filter((list) => steps.indexOf(list) < place && blocksMeet(list, step))
      .map((list) => clipped(list, step));
    const [long, short] = [denied.filter(isLong), denied.filter((each) => !isLong(each))];
    const pieces = subtractBlocks(step, short).map((block) => ({ ...step, ...block }));
    (long.length > 0 ? wide : exact).push(...pieces);
    listed.push(...long);
  }
  return { exact, wide, listed: joined(listed) };
}

function isLong({ addresses }: Step): boolean {
  return addresses.length > LONG_LIST_EDGES;
}

/** A list that loses no address stays the very set that its rule names. */
function clipped(list: Step, { addresses, services }: Step): Step {
  return {
    rule: list.rule,
    addresses: holdsAll(addresses, list.addresses)
      ? list.addresses
      : common(list.addresses, addresses),
    services: common(list.services, services),
  };
}

/** A switch pays for a list once for each ACL that names it. */
function joined(listed: readonly Step[]): Step[] {
  return [...groupBy(listed, ({ rule }) => rule)].flatMap(([rule, same]) =>
    joinByAddresses(same).map((block) => ({ ...block, rule })),
  );
}

function addAnswered(rows: SetRows, place: string, step: Step, priority: number): void {
  const [action, { direction }] = ['allow-stateless' as const, step.rule];
  const terms = (way: Direction, own: string[]): string[] => [
    ...rows.remoteTerms(place, step, way),
    ...own,
  ];
  replyPairs(step).forEach(([request, reply], index) => {
    const back = OPPOSITE[direction];
    rows.addAcl(
      `${place} ${index} request`,
      { action, direction, priority: 1, terms: terms(direction, request) },
      purpose('untrack-requests'),
    );
    rows.addAcl(
      `${place} ${index} reply`,
      { action, direction: back, priority, terms: terms(back, reply) },
      purpose('allow-stateless-replies'),
    );
  });
  // Conntrack takes an answer for invalid if a stateless rule let its request by.
  const { family } = step.rule;
  const icmp = servicesOf({ protocol: icmpOf(family), selector: { kind: 'all' } });
  serviceMatches(common(step.services, icmp), family).matches.forEach((own, index) => {
    const whole = [...new Set([...own, UNFRAGMENTED])];
    rows.addAcl(
      `${place} ${index} icmp`,
      { action, direction, priority: 1, terms: terms(direction, whole) },
      purpose('untrack-requests'),
    );
  });
}

function dropReplies(rows: SetRows, place: string, step: Step): void {
  const direction = OPPOSITE[step.rule.direction];
  replyPairs(step).forEach(([, reply], index) => {
    const terms = [...rows.remoteTerms(place, step, direction), ...reply];
    rows.addAcl(
      `${place} ${index} reply`,
      { action: 'drop', direction, priority: PRIORITY.listedReplies, terms },
      purpose('deny-listed-replies'),
    );
  });
}

function replyPairs({ services, rule: { family } }: Step): [request: string[], reply: string[]][] {
  const { tcp, icmp } = statelessReplies(services, family);
  const ports = placesIn(tcp, TCP);
  const types = (end: 0 | 1): string[] => [
    `icmp${family}`,
    `icmp${family}.type == ${setOf(icmp.map((pair) => pair[end]))}`,
    UNFRAGMENTED,
  ];
  const pairs: [string[], string[]][] = icmp.length > 0 ? [[types(0), types(1)]] : [];
  if (ports.length === 0) return pairs;
  return [
    [
      ['tcp', portExpression('tcp', ports)],
      ['tcp', portExpression('tcp', ports, 'src'), 'tcp.flags == 0x10/0x10'],
    ],
    ...pairs,
  ];
}

import { DHCPV6_SERVERS, LINK_LOCAL } from '@/lib/policy/dhcp';
import { settleSteps, type Step, stepsOf } from '@/lib/policy/evaluator';
import {
  type OperatorPolicy,
  type Quarantine,
  quarantineRules,
} from '@/lib/policy/operator/policy';
import { statelessReplies } from '@/lib/policy/operator/stateless-replies';
import { formatHostOrPrefix } from '@/lib/policy/prefix';
import { TCP } from '@/lib/policy/protocol';
import type { Direction, OperatorRule } from '@/lib/policy/rule';

import { type Acl, portExpression, PRIORITY } from '../acl';
import type { Fragment } from '../rows';
import type { PortSet, PortSets } from './port-sets';
import { placesIn, serviceMatches, setOf, UNFRAGMENTED } from './services';
import { OPERATOR_RULE_KEY, type SetContext, SetRows } from './set-rows';

const DIRECTIONS: readonly Direction[] = ['ingress', 'egress'];
const OPPOSITE = { ingress: 'egress', egress: 'ingress' } as const;

/** What is left of an address range without so many edges takes too many prefixes to write. */
const LONG_LIST_EDGES = 2000;

export interface RankedStep extends Step {
  readonly priority: number;
}

export interface CompiledSet extends Fragment {
  /** What its ACLs decide of first packets. */
  readonly steps: readonly RankedStep[];
}

export interface OperatorContext extends SetContext {
  readonly sets: PortSets;
  /** The columns that have a drop reported, while any agent watches. */
  dropLog(direction: Direction): Partial<Acl>;
}

/** The ACLs of one Port_Group. */
export function compilePortSet(
  { spec, quarantine }: PortSet,
  context: OperatorContext,
): CompiledSet {
  const rows = new SetRows(context);
  let steps: RankedStep[] = [];
  if (quarantine) steps = addQuarantine(rows, quarantine, context);
  if (spec.kind === 'housekeeping') addHousekeeping(rows);
  if (spec.kind === 'stateless-replies')
    addStatelessReplies(rows, rankedSteps(context.sets.applying(spec.policyIds), context));
  if (spec.kind === 'rules') {
    const { own, counting } = context.sets.policiesOf(spec);
    const ids = new Set(own.map(({ id }) => id));
    steps = rankedSteps(counting, context, ({ groupId }) => ids.has(groupId));
    for (const [place, step] of withPlaces(steps)) addStep(rows, place, step, context);
  }
  if (steps.length > 0) rows.addTracking();
  return { ...rows.fragment(), steps };
}

/** A rule has one priority in every set, so that the sets of a port mesh. */
function rankedSteps(
  policies: readonly OperatorPolicy[],
  { sets, addresses }: OperatorContext,
  isWanted: (rule: OperatorRule) => boolean = () => true,
): RankedStep[] {
  const operatorRules = policies
    .flatMap(({ rules }) => rules)
    .filter((rule) => rule.action === 'pass' || isWanted(rule));
  return DIRECTIONS.flatMap((direction) =>
    stepsOf({ operatorRules, addresses }, direction).map((step) => ({
      ...step,
      priority: sets.priorityOf(step.rule),
    })),
  );
}

function withPlaces<Each extends Step>(steps: readonly Each[]): [place: string, step: Each][] {
  const counts = new Map<OperatorRule, number>();
  return steps.map((step) => {
    const piece = counts.get(step.rule) ?? 0;
    counts.set(step.rule, piece + 1);
    return [`${step.rule.id} ${piece}`, step];
  });
}

function addStep(rows: SetRows, place: string, step: RankedStep, context: OperatorContext): void {
  const { rule, priority } = step;
  const { direction } = rule;
  const remote = rows.remoteTerms(place, step, direction);
  const { matches, partial } = serviceMatches(step.services, rule.family);
  const verdict =
    rule.action === 'allow'
      ? ({ action: 'allow-related' } as const)
      : ({ ...context.dropLog(direction), action: 'drop' } as const);
  const common = { ...verdict, direction, priority };
  matches.forEach((terms, index) =>
    rows.addAcl(
      `${place} ${index}`,
      { ...common, terms: [...remote, ...terms] },
      { [OPERATOR_RULE_KEY]: rule.id },
    ),
  );
  // Otherwise a fragment would slip past to a rule that admits every port.
  for (const protocol of rule.action === 'deny' ? partial : []) {
    const terms = [...remote, protocol, 'ip.is_frag'];
    rows.addAcl(`${place} ${protocol}`, { ...common, terms }, purpose('deny-fragments'));
  }
}

/**
 * A stateless rule keeps packets from conntrack whatever its priority, and a connection that is tracked
 * one way only breaks. So neither way of what an operator allows is tracked, where replies can be told.
 */
function addStatelessReplies(rows: SetRows, steps: readonly RankedStep[]): void {
  const isLongDeny = ({ rule, addresses }: Step): boolean =>
    rule.action === 'deny' && addresses.length > LONG_LIST_EDGES;
  for (const direction of DIRECTIONS) {
    const back = OPPOSITE[direction];
    const forth = steps.filter((step) => step.rule.direction === direction && !isLongDeny(step));
    const { allowed } = settleSteps(forth, ({ rule }) => rule.action === 'allow');
    // A block list cannot be taken out of the replies, so it stays above them.
    const lists = steps.filter((step) => step.rule.direction === back && isLongDeny(step));
    const priority =
      Math.min(PRIORITY.firstOperatorRule + 2, ...lists.map((step) => step.priority)) - 1;
    for (const [place, step] of withPlaces(allowed)) {
      replyPairs(step).forEach(([request, reply], index) => {
        const terms = (way: Direction, own: string[]): string[] => [
          ...rows.remoteTerms(place, step, way),
          ...own,
        ];
        const action = 'allow-stateless';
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
    }
  }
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

function addQuarantine(
  rows: SetRows,
  quarantine: Quarantine,
  context: OperatorContext,
): RankedStep[] {
  const filter = { operatorRules: quarantineRules(quarantine), addresses: context.addresses };
  const steps = DIRECTIONS.flatMap((direction) => stepsOf(filter, direction)).map((step) => ({
    ...step,
    priority: step.rule.action === 'allow' ? PRIORITY.forensic : PRIORITY.quarantine,
  }));
  for (const [place, step] of withPlaces(steps)) addStep(rows, place, step, context);
  for (const direction of DIRECTIONS) {
    const [other, arp] = [PRIORITY.quarantine - 1, PRIORITY.forensic];
    rows.addAcl(
      `other ${direction}`,
      { action: 'drop', direction, priority: other, terms: [] },
      purpose('deny-other-frames'),
    );
    rows.addAcl(
      `arp ${direction}`,
      { action: 'allow', direction, priority: arp, terms: ['arp'] },
      purpose('allow-arp'),
    );
  }
  return steps;
}

/** What the default deny's Port_Group does for filtered ports. */
function addHousekeeping(rows: SetRows): void {
  const admit = (
    name: string,
    direction: Direction,
    action: Acl['action'],
    ...terms: string[]
  ): void =>
    rows.addAcl(name, { action, direction, priority: PRIORITY.housekeeping, terms }, purpose(name));
  const [servers, link] = [DHCPV6_SERVERS, LINK_LOCAL].map(formatHostOrPrefix);
  admit(
    'allow-dhcp-requests',
    'egress',
    'allow',
    'ip4.dst == 255.255.255.255',
    'udp.src == 68 && udp.dst == 67',
  );
  admit(
    'allow-dhcpv6-requests',
    'egress',
    'allow-stateless',
    `ip6.dst == ${servers}`,
    'udp.src == 546 && udp.dst == 547',
  );
  admit(
    'allow-dhcpv6-replies',
    'ingress',
    'allow-stateless',
    `ip6.src == ${link}`,
    'udp.src == 547 && udp.dst == 546',
  );
}

function purpose(name: string): Record<string, string> {
  return { 'portcullis:purpose': name };
}

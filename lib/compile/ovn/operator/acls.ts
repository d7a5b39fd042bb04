import { DHCPV6_SERVERS, LINK_LOCAL } from '@/lib/policy/dhcp';
import { type Step, stepsOf } from '@/lib/policy/evaluator';
import {
  type OperatorPolicy,
  type Quarantine,
  quarantineRules,
} from '@/lib/policy/operator/policy';
import { formatHostOrPrefix } from '@/lib/policy/prefix';
import type { Direction, OperatorRule } from '@/lib/policy/rule';

import { type Acl, PRIORITY } from '../acl';
import type { Fragment } from '../rows';
import type { PortSet, PortSets } from './port-sets';
import { serviceMatches } from './services';
import { OPERATOR_RULE_KEY, purpose, type SetContext, SetRows, withPlaces } from './set-rows';
import { addStatelessReplies } from './stateless-replies';

const DIRECTIONS: readonly Direction[] = ['ingress', 'egress'];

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

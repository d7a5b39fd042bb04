// The only code that knows how rules combine. Operator rules are tried in order: `allow` and `deny`
// are final, and `pass` skips the rest of them. Then any rule of a security group allows. All else is dropped.
import { type Filter, ruleBlock } from './filter';
import { groupBy } from './group-by';
import type { Address } from './prefix';
import { type Direction, meaningKeys, type OperatorRule, remoteKey, type Rule } from './rule';
import { addressPoint } from './sets/address-set';
import { common, overlap, subtractBlocks, trafficOf, without } from './sets/blocks';
import { holdsPoint, uniteEdges } from './sets/edges';
import {
  ALL_SERVICES,
  type Service,
  servicePoint,
  servicesOf,
  type ServiceSet,
} from './sets/service-set';
import type { TrafficBlock, TrafficSet } from './sets/traffic-set';

/** Packets that pass, and a rule that decides so. */
export interface Allowance extends TrafficBlock {
  readonly rule: Rule;
}

export interface Decision {
  readonly verdict: 'allow' | 'drop';
  readonly by: 'operator_rule' | 'port_security_off' | 'group_rule' | 'default';
  /** The one operator rule, or every rule of a security group that would be enough. */
  readonly rules: readonly Rule[];
}

/** Port security off admits what these would. */
const UNFILTERED: readonly Rule[] = (['ingress', 'egress'] as const).flatMap((direction) =>
  ([4, 6] as const).map((family): Rule => ({
    id: '',
    groupId: '',
    direction,
    family,
    protocol: null,
    selector: { kind: 'all' },
    remote: { kind: 'anywhere' },
  })),
);

/** The rules below the operator's, also with port security off. */
export function groupRulesOf(filter: Pick<Filter, 'rules' | 'portSecurity'>): readonly Rule[] {
  return filter.portSecurity ? filter.rules : UNFILTERED;
}

/** The fate of one packet. */
export function decide(
  filter: Filter,
  direction: Direction,
  remote: Address,
  service: Service,
): Decision {
  const [address, place] = [addressPoint(remote), servicePoint(service)];
  const matches = (rule: Rule): boolean => {
    if (rule.direction !== direction) return false;
    const { addresses, services } = ruleBlock(rule, filter.addresses);
    return holdsPoint(services, place) && holdsPoint(addresses, address);
  };
  const first = filter.operatorRules?.find(matches);
  if (first && first.action !== 'pass') {
    return {
      verdict: first.action === 'allow' ? 'allow' : 'drop',
      by: 'operator_rule',
      rules: [first],
    };
  }
  if (!filter.portSecurity) return { verdict: 'allow', by: 'port_security_off', rules: [] };
  const rules = filter.rules.filter(matches);
  return rules.length > 0
    ? { verdict: 'allow', by: 'group_rule', rules }
    : { verdict: 'drop', by: 'default', rules };
}

/** The `pass` that hands this packet to the security groups, if one does. */
export function passOf(
  filter: Filter,
  direction: Direction,
  remote: Address,
  service: Service,
): Rule | undefined {
  const operatorRules = filter.operatorRules?.map((rule): OperatorRule =>
    rule.action === 'pass' ? { ...rule, action: 'allow' } : { ...rule, action: 'deny' },
  );
  const { by, verdict, rules } = decide({ ...filter, operatorRules }, direction, remote, service);
  const isPassed = by === 'operator_rule' && verdict === 'allow';
  return isPassed ? filter.operatorRules?.find(({ id }) => id === rules[0]?.id) : undefined;
}

/**
 * Which of the concealed groups to take as holding an address, case by case, so that every verdict
 * that it could get comes up. The first case has none. Only below a `pass` can two of them matter together.
 */
export function concealedCases(
  operatorRules: readonly OperatorRule[],
  concealed: readonly string[],
): string[][] {
  const namedBy = (rules: readonly OperatorRule[]): string[] =>
    concealed.filter((id) => rules.some(({ remote }) => remoteKey(remote) === id));
  const above = namedBy(operatorRules);
  const passed = namedBy(operatorRules.filter(({ action }) => action === 'pass'));
  const pairs = passed.flatMap((id) =>
    above.flatMap((other) => (other === id ? [] : [[id, other]])),
  );
  const cases = [[], ...above.map((id) => [id]), ...pairs];
  const below = concealed.filter((id) => !above.includes(id));
  return below.length > 0 ? cases.flatMap((ids) => [ids, [...ids, ...below]]) : cases;
}

/**
 * What an operator rule does to a later rule, with the packets that it is the first to match: it `takes` them, lets
 * them pass anyway (`grants`), or `hands` them over, so that nothing in between can take them.
 */
export interface RuleAbove {
  readonly by: OperatorRule;
  readonly does: 'takes' | 'grants' | 'hands';
}

/** In the order in which they are tried. `rule` is one of the operator rules, or any group's. */
export function rulesAbove(operatorRules: readonly OperatorRule[], rule: Rule): RuleAbove[] {
  const place = (operatorRules as readonly Rule[]).indexOf(rule);
  const does = { allow: 'grants', deny: 'takes', pass: place < 0 ? 'hands' : 'takes' } as const;
  return (place < 0 ? operatorRules : operatorRules.slice(0, place))
    .filter(({ direction, family }) => direction === rule.direction && family === rule.family)
    .map((by) => ({ by, does: does[by.action] }));
}

/**
 * All that passes, by deciding rule. Allowances of security groups may overlap. A rule that no
 * operator rule overrides gives one, and a rule that decides nothing gives none.
 */
export function allowancesOf(filter: Filter, direction: Direction): Allowance[] {
  const allowances: Allowance[] = [];
  const [matched, final]: [TrafficBlock[], TrafficBlock[]] = [[], []];
  const allow = (rule: Rule, blocks: readonly TrafficBlock[]): void =>
    blocks.forEach(({ addresses, services }) => allowances.push({ addresses, services, rule }));
  let hasPassed = false;
  for (const rule of filter.operatorRules ?? []) {
    if (rule.direction !== direction) continue;
    const block = ruleBlock(rule, filter.addresses);
    hasPassed ||= rule.action === 'pass';
    // Until a `pass`, all that was matched is final anyway, so a thousand denies are not cut from each other.
    const reached = rule.action === 'deny' && !hasPassed ? [block] : subtractBlocks(block, matched);
    matched.push(block);
    if (rule.action !== 'pass') final.push(...reached);
    if (rule.action === 'allow') allow(rule, reached);
  }
  for (const rule of groupRulesOf(filter)) {
    if (rule.direction === direction)
      allow(rule, subtractBlocks(ruleBlock(rule, filter.addresses), final));
  }
  return allowances;
}

/** Some of an operator rule's packets, which get its action unless an earlier step has them. */
export interface Step extends TrafficBlock {
  readonly rule: OperatorRule;
}

/**
 * The operator rules for a switch that has no `pass`: each `allow` and `deny` in its order, less what
 * earlier rules pass. A step that loses no address keeps the very set that its rule names.
 */
export function stepsOf(
  { operatorRules = [], addresses }: Pick<Filter, 'operatorRules' | 'addresses'>,
  direction: Direction,
): Step[] {
  const passed: TrafficBlock[] = [];
  return operatorRules.flatMap((rule) => {
    if (rule.direction !== direction) return [];
    const block = ruleBlock(rule, addresses);
    if (rule.action === 'pass') passed.push(block);
    return rule.action === 'pass'
      ? []
      : subtractBlocks(block, passed).map((at) => ({ ...at, rule }));
  });
}

/**
 * What steps allow and deny in the end. The blocks of one verdict may overlap, so that a long list of
 * addresses is never cut out of the other rules that agree with it.
 */
export function settleSteps<Block extends TrafficBlock>(
  steps: readonly Block[],
  allows: (step: Block) => boolean,
): Record<'allowed' | 'denied', Block[]> {
  const [allowed, denied]: [Block[], Block[]] = [[], []];
  for (const step of steps) {
    const [own, other] = allows(step) ? [allowed, denied] : [denied, allowed];
    own.push(...subtractBlocks(step, other).map((block) => ({ ...step, ...block })));
  }
  return { allowed, denied };
}

/** An operator rule as an agent is sent it: its packets, and what it does with them. */
export interface RuledBlock extends TrafficBlock {
  readonly action: OperatorRule['action'];
}

/** Whether any of the `asked` services passes with this address, whose groups' rules admit `ofGroups`. */
export function passesAny(
  ordered: readonly RuledBlock[],
  ofGroups: ServiceSet,
  remote: Address,
  asked: ServiceSet,
): boolean {
  const address = addressPoint(remote);
  let [unmatched, undenied] = [asked, asked];
  for (const { action, addresses, services } of ordered) {
    if (!overlap(services, unmatched) || !holdsPoint(addresses, address)) continue;
    if (action === 'allow') return true;
    if (action === 'deny') undenied = without(undenied, common(unmatched, services));
    unmatched = without(unmatched, services);
  }
  return overlap(undenied, ofGroups);
}

/** The `allow` and `deny` rules that decide some of these packets before any security group is asked. */
export function rulesDeciding(
  { operatorRules = [], addresses }: Pick<Filter, 'operatorRules' | 'addresses'>,
  direction: Direction,
  packets: readonly TrafficBlock[],
): OperatorRule[] {
  let unmatched = packets;
  return operatorRules.filter((rule) => {
    if (rule.direction !== direction) return false;
    const block = ruleBlock(rule, addresses);
    const left = unmatched.map((each) => subtractBlocks(each, [block]));
    const matches = left.some((pieces, at) => pieces[0] !== unmatched[at]);
    unmatched = left.flat();
    return matches && rule.action !== 'pass';
  });
}

/** The packets that pass. Replies that a stateful group lets back are not among them. */
export function admittedTraffic(filter: Filter, direction: Direction): TrafficSet {
  return trafficOf(allowancesOf(filter, direction));
}

/** What passes in each of several cases, and what passes in at least one. */
export interface Extent {
  readonly always: ServiceSet;
  readonly sometimes: ServiceSet;
}

/**
 * Gives a function for the services that pass with some addresses, each given by the keys of the remotes
 * that hold it. The filter's rules must all be of those addresses' family.
 */
export function servicesByRemotes(
  filter: Omit<Filter, 'addresses'>,
  direction: Direction,
): (cases: readonly (readonly string[])[]) => Extent {
  const isInDirection = (rule: Rule): boolean => rule.direction === direction;
  const ordered = (filter.operatorRules ?? []).filter(isInDirection).toReversed();
  const alike = groupBy(groupRulesOf(filter).filter(isInDirection), ({ remote }) =>
    remoteKey(remote),
  );
  const byRemote = new Map(
    [...alike].map(([key, same]) => [key, uniteEdges(same.map(servicesOf))]),
  );
  const allowedTo = (keys: readonly string[]): ServiceSet =>
    uniteEdges(keys.map((key) => byRemote.get(key)).filter((each) => each !== undefined));
  const above = (keys: readonly string[]): OperatorRule[] =>
    ordered.filter(({ remote }) => keys.includes(remoteKey(remote)));

  return (cases) => {
    const parts = [
      ...groupBy(cases, (keys) =>
        above(keys)
          .map(({ id }) => id)
          .join(),
      ).values(),
    ].map((same) => {
      // What all the cases share is united once, and not with each of thousands.
      const shared = same[0].filter((key) => same.every((keys) => keys.includes(key)));
      const besides = same.reduce<ServiceSet>(
        (left, keys) =>
          left.length > 0
            ? common(left, allowedTo(keys.filter((key) => !shared.includes(key))))
            : left,
        ALL_SERVICES,
      );
      const always =
        besides.length > 0 ? uniteEdges([allowedTo(shared), besides]) : allowedTo(shared);
      const sometimes = same.length > 1 ? allowedTo(same.flat()) : always;
      return {
        always: overruled(always, above(same[0])),
        sometimes: overruled(sometimes, above(same[0])),
      };
    });
    return {
      always:
        parts.length > 0 ? parts.map(({ always }) => always).reduce((a, b) => common(a, b)) : [],
      sometimes: uniteEdges(parts.map(({ sometimes }) => sometimes)),
    };
  };
}

/** From the last rule up, each settles its own services whatever the later ones said. */
function overruled(ofGroups: ServiceSet, lastFirst: readonly OperatorRule[]): ServiceSet {
  return lastFirst.reduce((later, rule) => {
    const services = servicesOf(rule);
    const own = { allow: services, deny: [], pass: common(services, ofGroups) };
    return uniteEdges([without(later, services), own[rule.action]]);
  }, ofGroups);
}

/** Gives a function that tells whether a rule of both filters surely decides the same packets in each. */
export function decidesAlike(a: Filter, b: Filter): (rule: Rule) => boolean {
  const keepsAddresses = ({ remote }: Rule): boolean =>
    !('id' in remote) || a.addresses.get(remote.id) === b.addresses.get(remote.id);
  const [above, otherAbove] = [a.operatorRules ?? [], b.operatorRules ?? []];
  const isSameAbove =
    above.length === otherAbove.length &&
    above.every((rule, index) => rule === otherAbove[index] && keepsAddresses(rule));
  const inBoth = new Set([...otherAbove, ...groupRulesOf(b)]);
  return (rule) => isSameAbove && inBoth.has(rule) && keepsAddresses(rule);
}

/**
 * Gives a function whose result is equal for filters that judge alike, given the same addresses.
 * `tagOf` keeps rules apart that mean the same.
 */
export function filterKeys(tagOf: (rule: Rule) => unknown): (filter: Filter) => string {
  const meaningOf = meaningKeys();
  const numbers = new Map<string, number>();
  const byRule = new Map<Rule, number>();
  const numberOf = (rule: Rule): number => {
    let number = byRule.get(rule);
    if (number === undefined) {
      const key = `${meaningOf(rule)} ${tagOf(rule)}`;
      number = numbers.get(key) ?? numbers.size;
      numbers.set(key, number);
      byRule.set(rule, number);
    }
    return number;
  };
  const ordered = (rule: OperatorRule): string => `${rule.action}${numberOf(rule)}`;
  return ({ operatorRules = [], portSecurity, rules }) =>
    `${operatorRules.map(ordered)} ${portSecurity} ${rules.map(numberOf)}`;
}

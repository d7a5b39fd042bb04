import { type Filter, remoteAddresses } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import { rememberedPair } from '@/lib/policy/remembered';
import { type OperatorRule, remoteKey, type Rule } from '@/lib/policy/rule';
import type { AddressSet } from '@/lib/policy/sets/address-set';
import { overlap, without } from '@/lib/policy/sets/blocks';
import { meets, uniteEdges } from '@/lib/policy/sets/edges';
import { servicesOf } from '@/lib/policy/sets/service-set';
import { type Cohort, isMoved, joinedOrLeft } from './cohorts';
import { type Policies, operatorRulesOf } from './policies';

type Both<T> = Record<'before' | 'after', T>;

export interface AtStake {
  /** The rules that may mean something else now. */
  changed: ReadonlySet<Rule>;
  /** These, and the rules that could decide the same packets. No other bears on the impact. */
  bearing: ReadonlySet<Rule>;
}

/** `changedRemotes` are the groups and address groups whose addresses may have changed. */
export function rulesAtStake(
  rules: Both<readonly Rule[]>,
  policies: Policies,
  cohorts: readonly Cohort[],
  changedRemotes: ReadonlySet<string>,
): AtStake & { rewritten: ReadonlySet<Rule> } {
  const moved = new Set(cohorts.flatMap(joinedOrLeft));
  const [before, after] = [new Set(rules.before), new Set(rules.after)];
  const gone = rules.before.filter((rule) => !after.has(rule));
  const above = operatorRulesAtStake(policies, cohorts);
  const come = rules.after.filter((rule) => !before.has(rule));
  const rewritten = new Set([...gone, ...come, ...above.rewritten]);
  const isChanged = (rule: Rule): boolean =>
    rewritten.has(rule) ||
    above.moved.has(rule) ||
    moved.has(rule.groupId) ||
    ('id' in rule.remote && changedRemotes.has(rule.remote.id));

  const all = [...gone, ...rules.after, ...above.all];
  const bearing = sidesOf(all).flatMap((side) => {
    const services = uniteEdges(side.filter(isChanged).map(servicesOf));
    return services.length > 0 ? side.filter((rule) => meets(servicesOf(rule), services)) : [];
  });
  return {
    rewritten,
    changed: new Set(all.filter(isChanged)),
    bearing: new Set([...bearing, ...above.overUnfiltered]),
  };
}

/**
 * `rewritten` differ for interfaces that did not change themselves, and `moved` for those that did.
 * `overUnfiltered` are above one that starts or stops admitting everything, which no rule of a group shows.
 */
function operatorRulesAtStake(
  policies: Policies,
  cohorts: readonly Cohort[],
): Record<'all' | 'rewritten' | 'moved' | 'overUnfiltered', ReadonlySet<Rule>> {
  const lists = cohorts.map((cohort) => {
    const { projectId, before, after } = cohort;
    const was = operatorRulesOf(policies.before, projectId, before);
    const is = operatorRulesOf(policies.after, projectId, after);
    const isSwitched = before?.portSecurity !== after?.portSecurity;
    const differing = differingRules(was, is);
    return {
      all: [was, is],
      rewritten: isMoved(cohort) ? [] : [differing],
      moved: isMoved(cohort) ? [differing] : [],
      overUnfiltered: isSwitched ? [was, is] : [],
    };
  });
  const gather = (name: keyof (typeof lists)[number]): Set<Rule> =>
    new Set([...new Set(lists.flatMap((each) => each[name]))].flat());
  return {
    all: gather('all'),
    rewritten: gather('rewritten'),
    moved: gather('moved'),
    overUnfiltered: gather('overUnfiltered'),
  };
}

/** Without these, the two lists are equal. */
const differingRules = rememberedPair(
  (was: readonly OperatorRule[], is: readonly OperatorRule[]): readonly OperatorRule[] => {
    const [inWas, inIs] = [new Set(was), new Set(is)];
    const [first, second] = [
      was.filter((rule) => inIs.has(rule)),
      is.filter((rule) => inWas.has(rule)),
    ];
    return [
      ...was.filter((rule) => !inIs.has(rule)),
      ...is.filter((rule) => !inWas.has(rule)),
      ...first.filter((rule, at) => rule !== second[at]),
    ];
  },
);

/** The addresses with which a rule may now decide otherwise, for interfaces that did not change themselves. */
export function addressesAtStake(
  rule: Rule,
  rewritten: ReadonlySet<Rule>,
  { before, after }: Both<Filter['addresses']>,
): AddressSet[] {
  const was = remoteAddresses(rule.remote, rule.family, before);
  const is = remoteAddresses(rule.remote, rule.family, after);
  return rewritten.has(rule) ? [was, is] : [without(was, is), without(is, was)];
}

/**
 * The rules that bear on interfaces which the write left as they were. Those gain and lose only the packets
 * of rewritten rules, and of addresses that joined or left a remote. It reads concealed addresses too.
 */
export function bearingOnUnmoved(
  { rewritten, bearing }: Record<'rewritten' | 'bearing', ReadonlySet<Rule>>,
  cohorts: readonly Cohort[],
  { before, after }: Both<Filter['addresses']>,
): ReadonlySet<Rule> {
  if (cohorts.every(isMoved)) return new Set();
  const isChanged = (rule: Rule): boolean =>
    rewritten.has(rule) ||
    ('id' in rule.remote && before.get(rule.remote.id) !== after.get(rule.remote.id));

  const near = sidesOf([...bearing]).flatMap((side) => {
    const changed = side.filter(isChanged);
    const alike = groupBy(changed, (rule) => `${remoteKey(rule.remote)} ${rewritten.has(rule)}`);
    const addresses = uniteEdges(
      [...alike.values()].flatMap(([rule]) => addressesAtStake(rule, rewritten, { before, after })),
    );
    const services = uniteEdges(changed.map(servicesOf));
    return side.filter(
      (rule) =>
        isChanged(rule) ||
        (meets(servicesOf(rule), services) &&
          overlap(remoteAddresses(rule.remote, rule.family, after), addresses)),
    );
  });
  return new Set(near);
}

function sidesOf(rules: readonly Rule[]): Rule[][] {
  return [...groupBy(rules, ({ direction, family }) => `${direction} ${family}`).values()];
}

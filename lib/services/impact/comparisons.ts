import type { Filter } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import type { TimedRule } from '@/lib/policy/impact/later';
import { formatRanges } from '@/lib/policy/port-set';
import { remembered } from '@/lib/policy/remembered';
import { remoteKey } from '@/lib/policy/remote-key';
import type { Rule } from '@/lib/policy/rule';

import type { Cohort, Setup } from './cohorts';
import { filterOf, type Scene } from './scene';

/** Cohorts that differ only in rules with no bearing on the write, and their other rules. */
export interface Comparison {
  before: Filter;
  after: Filter;
  cohorts: Cohort[];
}

/** So a large remote group, or a port group in many groups, is worked through once. */
export function comparisonsOf({ states }: Scene, cohorts: readonly Cohort[]): Comparison[] {
  const { bearing, changed } = states.atStake;
  const narrow = (moment: 'before' | 'after', setup: Setup | undefined): Filter => {
    const filter = filterOf(states[moment], setup);
    return { ...filter, rules: filter.rules.filter((rule) => bearing.has(rule)) };
  };
  const numberOf = numbering(changed);
  const keyOf = ({ portSecurity, rules }: Filter): string =>
    `${portSecurity} ${rules.map(numberOf)}`;

  const narrowed = cohorts.map((cohort) => ({
    cohort,
    before: narrow('before', cohort.before),
    after: narrow('after', cohort.after),
  }));
  const alike = groupBy(narrowed, ({ cohort, before, after }) =>
    cohorts.length > 1 ? `${keyOf(before)} ${keyOf(after)} ${ownersKeyOf(cohort)}` : '',
  );
  return [...alike.values()].map((same) => ({
    before: same[0].before,
    after: same[0].after,
    cohorts: same.map(({ cohort }) => cohort),
  }));
}

/** A foreign ACL can admit more than no rules do, so being shut is then a case of its own. */
function ownersKeyOf({ ownersRules, before, after }: Cohort): string {
  return ownersRules ? `${!before} ${!after} ${ownersRules.key}` : '';
}

const textOf = remembered(formatRanges);

/** Rules get the same number if they would have the same effects, whichever group holds them. */
function numbering(changed: ReadonlySet<Rule>): (rule: TimedRule) => number {
  const byMeaning = new Map<string, number>();
  const byRule = new Map<Rule, number>();
  return (rule) => {
    let number = byRule.get(rule);
    if (number === undefined) {
      const { direction, family, protocol, selector, remote, endsAt } = rule;
      const part = selector.kind === 'ports' ? textOf(selector.ports) : JSON.stringify(selector);
      const meaning = `${direction} ${family} ${protocol} ${part} ${remoteKey(remote)} ${endsAt} ${changed.has(rule)}`;
      number = byMeaning.get(meaning) ?? byMeaning.size;
      byMeaning.set(meaning, number);
      byRule.set(rule, number);
    }
    return number;
  };
}

import type { Filter } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';

import type { Cohort, Setup } from './cohorts';
import { filterOf, type Scene } from './scene';

/** Cohorts that differ only in rules with no bearing on the write, and their other rules. */
export interface Comparison {
  before: Filter;
  after: Filter;
  cohorts: Cohort[];
}

/** So a large remote group is worked through once, however many combinations admit it. */
export function comparisonsOf({ states }: Scene, cohorts: readonly Cohort[]): Comparison[] {
  const numbers = new Map([...states.atStake.bearing].map((rule, number) => [rule, number]));
  const narrow = (moment: 'before' | 'after', setup: Setup | undefined): Filter => {
    const filter = filterOf(states[moment], setup);
    return { ...filter, rules: filter.rules.filter((rule) => numbers.has(rule)) };
  };
  const keyOf = ({ portSecurity, rules }: Filter): string =>
    `${portSecurity} ${rules.map((rule) => numbers.get(rule))}`;

  const narrowed = cohorts.map((cohort) => ({
    cohort,
    before: narrow('before', cohort.before),
    after: narrow('after', cohort.after),
  }));
  const alike = groupBy(narrowed, ({ before, after }) => `${keyOf(before)} ${keyOf(after)}`);
  return [...alike.values()].map((same) => ({
    before: same[0].before,
    after: same[0].after,
    cohorts: same.map(({ cohort }) => cohort),
  }));
}

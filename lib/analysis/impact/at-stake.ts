import { groupBy } from '@/lib/policy/group-by';
import type { Rule } from '@/lib/policy/rule';
import { meets, uniteEdges } from '@/lib/policy/sets/edges';
import { servicesOf } from '@/lib/policy/sets/service-set';
import { type Cohort, joinedOrLeft } from './cohorts';

export interface AtStake {
  /** The rules that may mean something else now. */
  changed: ReadonlySet<Rule>;
  /** These, and the rules that could admit the same packets. No other bears on the impact. */
  bearing: ReadonlySet<Rule>;
}

/** `changedRemotes` are the groups and address groups whose addresses may have changed. */
export function rulesAtStake(
  rules: Record<'before' | 'after', readonly Rule[]>,
  cohorts: readonly Cohort[],
  changedRemotes: ReadonlySet<string>,
): AtStake {
  const moved = new Set(cohorts.flatMap(joinedOrLeft));
  const [before, after] = [new Set(rules.before), new Set(rules.after)];
  const isChanged = (rule: Rule): boolean =>
    before.has(rule) !== after.has(rule) ||
    moved.has(rule.groupId) ||
    ('id' in rule.remote && changedRemotes.has(rule.remote.id));

  const all = [...new Set([...before, ...after])];
  const sides = groupBy(all, ({ direction, family }) => `${direction} ${family}`);
  const bearing = [...sides.values()].flatMap((side) => {
    const services = uniteEdges(side.filter(isChanged).map(servicesOf));
    return side.filter((rule) => meets(servicesOf(rule), services));
  });
  return { changed: new Set(all.filter(isChanged)), bearing: new Set(bearing) };
}

import { filterKeys } from '@/lib/policy/evaluator';
import type { Filter } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import type { Rule } from '@/lib/policy/rule';
import { namesAny, type StandIns, standInsFor } from '@/lib/policy/stand-ins';

import { changesHands, type Cohort, isMoved } from './cohorts';
import { concealedFrom, filterOf, namesFor, type ImpactInput } from './input';

type Filters = Record<'before' | 'after', Filter>;

/** Cohorts that differ only in rules with no bearing on the write, and their other rules. */
export interface Comparison extends Filters {
  cohorts: Cohort[];
  /** Set if the filters hold any. */
  standIns?: StandIns;
}

/**
 * So a large remote group, or a port group in many groups, is worked through once. No comparison depends
 * on addresses that are concealed from its cohorts' projects, or from the project `alsoToldTo`.
 */
export function comparisonsOf(
  input: ImpactInput,
  cohorts: readonly Cohort[],
  alsoToldTo?: string,
): Comparison[] {
  const { states } = input;
  const { bearing, changed } = states.atStake;
  const changedRules = [...changed];
  const keyOf = filterKeys((rule) => changed.has(rule));

  const narrowed = [...groupBy(cohorts, ({ projectId }) => projectId)].flatMap(
    ([projectId, own]) => {
      const standIns = standInsIn(input, [projectId, alsoToldTo ?? projectId]);
      // Which rules are near would tell where a concealed group's addresses are.
      const mayNarrow = !namesAny({ rules: changedRules }, standIns.concealed);
      return own.map((cohort) => {
        const before = filterOf(states.before, cohort.before);
        const filters = keeping(bearing, { before, after: filterOf(states.after, cohort.after) });
        // Only an operator adopts a port, and is told exactly what its owner kept shut.
        const conceals =
          !changesHands(cohort) &&
          Object.values(filters).some((filter) => namesAny(filter, standIns.concealed));
        if (conceals) return { cohort, ...standIns.apply(filters), standIns };
        const isPlain = mayNarrow && !isMoved(cohort) && !cohort.ownersRules;
        const narrowest = isPlain ? keeping(states.nearUnmoved, filters) : filters;
        return { cohort, ...narrowest, standIns: undefined };
      });
    },
  );
  const alike = groupBy(narrowed, ({ cohort, before, after, standIns }) =>
    cohorts.length > 1
      ? `${keyOf(before)} ${keyOf(after)} ${ownersKeyOf(cohort)} ${standIns && cohort.projectId}`
      : '',
  );
  return [...alike.values()].map((same) => {
    const [{ before, after, standIns }] = same;
    return { before, after, standIns, cohorts: same.map(({ cohort }) => cohort) };
  });
}

function keeping(kept: ReadonlySet<Rule>, { before, after }: Filters): Filters {
  const narrow = (filter: Filter): Filter => ({
    ...filter,
    rules: filter.rules.filter((rule) => kept.has(rule)),
  });
  return { before: narrow(before), after: narrow(after) };
}

function standInsIn(input: ImpactInput, projectIds: readonly string[]): StandIns {
  const { before, after } = input.states;
  const concealed = [...new Set(projectIds)].flatMap((id) => [
    ...concealedFrom(input, id, namesFor(input, id)),
  ]);
  return standInsFor({ before: before.addresses, after: after.addresses }, new Set(concealed));
}

/** A foreign ACL can admit more than no rules do, so being shut is then a case of its own. */
function ownersKeyOf({ ownersRules, before, after }: Cohort): string {
  return ownersRules ? `${!before} ${!after} ${ownersRules.key}` : '';
}

import { filterKeys } from '@/lib/policy/evaluator';
import type { Filter } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import { namesAny, type StandIns, standInsFor } from '@/lib/policy/stand-ins';

import { changesHands, type Cohort, type Setup } from './cohorts';
import { concealedFrom, filterOf, namesFor, type ImpactInput } from './input';

/** Cohorts that differ only in rules with no bearing on the write, and their other rules. */
export interface Comparison {
  before: Filter;
  after: Filter;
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
  const narrow = (moment: 'before' | 'after', setup: Setup | undefined): Filter => {
    const filter = filterOf(states[moment], setup);
    return { ...filter, rules: filter.rules.filter((rule) => bearing.has(rule)) };
  };
  const keyOf = filterKeys((rule) => changed.has(rule));

  const narrowed = [...groupBy(cohorts, ({ projectId }) => projectId)].flatMap(
    ([projectId, own]) => {
      const standIns = standInsIn(input, [projectId, alsoToldTo ?? projectId]);
      return own.map((cohort) => {
        const filters = {
          before: narrow('before', cohort.before),
          after: narrow('after', cohort.after),
        };
        // Only an operator adopts a port, and is told exactly what its owner kept shut.
        const conceals =
          !changesHands(cohort) &&
          Object.values(filters).some((filter) => namesAny(filter, standIns.concealed));
        return conceals
          ? { cohort, ...standIns.apply(filters), standIns }
          : { cohort, ...filters, standIns: undefined };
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

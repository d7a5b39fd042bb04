import { filterKeys } from '@/lib/policy/evaluator';
import type { Filter } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import { QUARANTINE } from '@/lib/policy/operator/policy';
import type { Rule } from '@/lib/policy/rule';
import { namesAny, type StandIns, standInsFor } from '@/lib/policy/stand-ins';

import { changesHands, type Cohort, isMoved, type Setup } from './cohorts';
import { filtersOf, type ImpactInput } from './input';
import { concealedFrom, namesFor } from './known-to';

type Filters = Record<'before' | 'after', Filter>;

/** Cohorts that differ only in rules with no bearing on the write, and their other rules. */
export interface Comparison extends Filters {
  cohorts: Cohort[];
  /** Set if the filters hold any. */
  standIns?: StandIns;
  /** The operator rules of interfaces that run at both moments differ, or the addresses that they name. */
  changesAbove: boolean;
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
  // A note names the policy of an operator rule.
  const keyOf = filterKeys((rule) => `${changed.has(rule)} ${'action' in rule && rule.groupId}`);

  const narrowed = [...groupBy(cohorts, ({ projectId }) => projectId)].flatMap(
    ([projectId, own]) => {
      const standIns = standInsIn(input, [projectId, alsoToldTo ?? projectId]);
      // Which rules are near would tell where a concealed group's addresses are.
      const mayNarrow = !namesAny({ rules: changedRules }, standIns.concealed);
      return own.map((cohort) => {
        const filters = keeping(bearing, filtersOf(input, cohort));
        const changesAbove = !!cohort.before && !!cohort.after && differAbove(filters);
        // Only an operator adopts a port, and is told exactly what its owner kept shut.
        const conceals =
          !changesHands(cohort) &&
          Object.values(filters).some((filter) => namesAny(filter, standIns.concealed));
        if (conceals) return { cohort, changesAbove, ...standIns.apply(filters), standIns };
        const isPlain = mayNarrow && !isMoved(cohort) && !cohort.ownersRules;
        const narrowest = isPlain ? keeping(states.nearUnmoved, filters) : filters;
        return { cohort, changesAbove, ...narrowest, standIns: undefined };
      });
    },
  );
  const alike = groupBy(narrowed, ({ cohort, before, after, standIns, changesAbove }) =>
    cohorts.length > 1
      ? `${keyOf(before)} ${keyOf(after)} ${ownersKeyOf(cohort)} ${standIns && cohort.projectId} ${changesAbove}`
      : '',
  );
  return [...alike.values()].map((same) => {
    const [{ before, after, standIns, changesAbove }] = same;
    return { before, after, standIns, changesAbove, cohorts: same.map(({ cohort }) => cohort) };
  });
}

function keeping(kept: ReadonlySet<Rule>, { before, after }: Filters): Filters {
  const narrow = (filter: Filter): Filter => ({
    ...filter,
    // A thread makes a quarantine's rules anew, so no set has them.
    operatorRules: filter.operatorRules?.filter(
      (rule) => kept.has(rule) || rule.groupId === QUARANTINE,
    ),
    rules: filter.rules.filter((rule) => kept.has(rule)),
  });
  return { before: narrow(before), after: narrow(after) };
}

function differAbove({ before, after }: Filters): boolean {
  const [was, is] = [before.operatorRules ?? [], after.operatorRules ?? []];
  const hasOtherAddresses = ({ remote }: Rule): boolean =>
    'id' in remote && before.addresses.get(remote.id) !== after.addresses.get(remote.id);
  return (
    was.length !== is.length ||
    was.some(
      (rule, at) =>
        rule.id !== is[at]?.id ||
        (rule.groupId !== QUARANTINE && rule !== is[at]) ||
        hasOtherAddresses(rule),
    )
  );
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
  const stateOf = (setup?: Setup): string => `${!setup} ${setup?.isMonitored}`;
  return ownersRules ? `${stateOf(before)} ${stateOf(after)} ${ownersRules.key}` : '';
}

import type { Db } from '@/lib/db/database';
import { type Change, netChanges } from '@/lib/model/change';
import { binds, type Guardrail } from '@/lib/policy/guardrails/guardrail';

import { type Cohort, groupsOf, type Setup } from '../impact/cohorts';
import { loadCohorts } from '../impact/load-cohorts';
import { loadNames, type ImpactInput } from '../impact/input';
import { loadStates } from '../impact/states';

/** The cohorts of a write that one guardrail binds. */
export interface BoundCohorts {
  guardrail: Guardrail;
  input: ImpactInput;
  /** It bound them before too, so only what the write adds counts. */
  staying: Cohort[];
  /** It did not, so all that they admit counts. */
  entering: Cohort[];
}

/**
 * An impact's input knows only what a write opens and closes. An interface also comes under a guardrail by
 * joining a group, or by its group's new name, and then every one of its rules has to be read.
 */
export async function loadBoundCohorts(
  db: Db,
  guardrails: readonly Guardrail[],
  changes: readonly Change[],
  given: ImpactInput,
): Promise<BoundCohorts[]> {
  const groups = netChanges(changes, 'security_group');
  const renamed = groups.flatMap(({ before, after }) => {
    if (!before || !after || before.name === after.name) return [];
    return guardrails.some(({ security_group }) => security_group === after.name) ? after : [];
  });
  let input = given;
  if (renamed.length > 0) {
    const groups = [...input.touchedGroups, ...renamed];
    const cohorts = await loadCohorts(db, changes, { ...input, touchedGroups: groups });
    const ids = [...groupsOf(cohorts), ...cohorts.map(({ projectId }) => projectId)];
    const objects = new Map([...input.objects, ...(await loadNames(db, changes, ids))]);
    input = { ...input, cohorts, objects };
  }

  const { cohorts, objects } = input;
  const formerNames = new Map(groups.map(({ id, before }) => [id, before?.name]));
  const groupsNow = (setup: Setup) =>
    setup.groupIds.map((id) => ({ id, name: objects.get(id)?.name }));
  const groupsThen = (setup: Setup) =>
    setup.groupIds.map((id) => ({ id, name: formerNames.get(id) ?? objects.get(id)?.name }));

  const sorted = guardrails.map((guardrail) => {
    const [staying, entering]: [Cohort[], Cohort[]] = [[], []];
    for (const cohort of cohorts) {
      const { projectId, before, after } = cohort;
      if (!after) continue;
      const was = before !== undefined && binds(guardrail, projectId, groupsThen(before));
      // The write that takes an interface out of the group is still checked.
      const is = was || binds(guardrail, projectId, groupsNow(after));
      if (is) (was || !before ? staying : entering).push(cohort);
    }
    return { guardrail, staying, entering };
  });

  const entering = sorted.flatMap((each) => each.entering);
  if (renamed.length + entering.length > 0) {
    // As if they had joined all their groups at once, which puts every rule at stake.
    const joining = entering.map((cohort) => ({
      ...cohort,
      before: undefined,
      after: { groupIds: groupsOf([cohort]), portSecurity: true },
    }));
    const states = await loadStates(db, changes, [...cohorts, ...joining], input.policies);
    input = { ...input, states: { ...states, nearUnmoved: states.atStake.bearing } };
  }
  return sorted.map((each) => ({ ...each, input }));
}

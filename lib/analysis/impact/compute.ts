import { type Actor, isOperator } from '@/lib/auth/permissions';
import { Pace } from '@/lib/model/pace';
import type { FullImpact, ImpactEffect } from '@/lib/model/schemas/impact';
import { groupBy } from '@/lib/policy/group-by';
import type { Effect } from '@/lib/policy/impact/effects';
import { laterEffects } from '@/lib/policy/impact/later';
import { namesAny } from '@/lib/policy/stand-ins';
import { adoptedCase, doubtNotes, effectsOf } from './adopted-effects';
import { withinBudget } from './budget';
import { type Cohort, groupsOf, INTERFACES_NAMED, joinedOrLeft } from './cohorts';
import { type Comparison, comparisonsOf } from './comparisons';
import { impactElsewhere } from './elsewhere';
import type { ImpactInput } from './input';
import { concealedFrom, namesFor } from './known-to';
import { concealmentNotes, laterNotes } from './notes';
import { effectsOfGroups, operatorDoubts, overrideNotes } from './operator-notes';
import { operatorRemotesOf, withFormerList } from './operator-remotes';
import { operatorWarnings } from './operator-warnings';
import { digestOf, presentEffects } from './present-effects';
import { sensitiveOpened } from './sensitive';

type FullCase = FullImpact['cases'][number];

/** Needs no database. It costs by cohort, however many interfaces each has. */
export async function computeImpact(
  input: ImpactInput,
  writer: Pick<Actor, 'role' | 'projectId'>,
): Promise<FullImpact> {
  const pace = new Pace();
  const [cases, exactCases]: [FullCase[], FullCase[]] = [[], []];
  const exactInput = { ...input, isExact: true } as const;
  let hasExact = false;
  for (const [projectId, cohorts] of groupBy(input.cohorts, (cohort) => cohort.projectId)) {
    const comparisons = comparisonsOf(input, cohorts);
    const told = await casesOf(input, projectId, comparisons, pace);
    cases.push(...told);
    // Stand-ins cannot show what an operator rule does to a concealed group, and an operator must know.
    const needsExact =
      isOperator(writer) && comparisons.some((each) => each.standIns && each.changesAbove);
    hasExact ||= needsExact;
    exactCases.push(
      ...(needsExact
        ? await casesOf(exactInput, projectId, comparisonsOf(exactInput, cohorts), pace)
        : told),
    );
  }
  const largestFirst = (a: FullCase, b: FullCase): number => b.interface_count - a.interface_count;
  const warnings = isOperator(writer) ? await operatorWarnings(input, pace) : [];
  return {
    cases: cases.sort(largestFirst),
    ...(hasExact && { exactCases: exactCases.sort(largestFirst) }),
    ...(warnings.length > 0 && { operatorWarnings: warnings }),
    emptied: input.emptied,
    ...(!isOperator(writer) && { elsewhere: await impactElsewhere(input, writer.projectId, pace) }),
    ...(input.hazards.length > 0 && { hazards: input.hazards }),
  };
}

async function casesOf(
  input: ImpactInput,
  projectId: string,
  comparisons: readonly Comparison[],
  pace: Pace,
): Promise<FullCase[]> {
  const names = namesFor(input, projectId);
  const concealed = concealedFrom(input, projectId, names);
  const touched = new Set(input.touchedGroups.map(({ id }) => id));
  const named = (id: string): { id: string; name: string } => ({ id, name: names.get(id) ?? '' });

  const outcomes = await pace.map(comparisons, (comparison) => {
    const { before, after, cohorts: same } = comparison;
    const { certain: now, doubtful } = effectsOf(comparison);
    const later = laterEffects(
      before,
      after,
      input.states.atStake.changed,
      (before, after) => effectsOf({ ...comparison, before, after }).certain,
    );
    // A list of the addresses that are left over would show where a concealed group's are.
    const isRevealing = namesAny(before, concealed) || namesAny(after, concealed);
    const remotes = operatorRemotesOf(comparison, input.states.atStake.changed);
    const tell = (effects: readonly Effect[]): ImpactEffect[] =>
      presentEffects(
        effects.map((effect) => withFormerList(effect, comparison)),
        names,
        !isRevealing && !input.addsInterface,
        remotes,
      );
    const told = tell(now);
    const [first] = same as [Cohort];
    // So would it show the addresses in an owner's ACLs, which only operators may read.
    const unlisted = (effects: readonly Effect[]): ImpactEffect[] =>
      presentEffects(effects, names, false);
    const adopted =
      first.ownersRules && adoptedCase(first, { told, unlisted: unlisted(now), doubtful });
    const ofGroups = effectsOfGroups(comparison);
    const overrides = overrideNotes(comparison, ofGroups, names, told.length === 0);
    const common = [
      ...concealmentNotes(comparison, now),
      ...operatorDoubts(comparison, ofGroups),
      ...doubtNotes(unlisted(doubtful), first.ownersRules),
      ...laterNotes(later, now, first.ownersRules ? unlisted : tell, comparison),
    ];
    const sensitive = sensitiveOpened([...now, ...later, ...doubtful], input, comparison.standIns);
    const digest = digestOf(told);
    // Groups may share a name.
    const sourceIds = told.map(({ source }) => 'id' in source && source.id);
    const ofOwner = adopted && [digestOf(adopted.unlisted), adopted.overrules, adopted.isUnknown];
    const toldKey = `${digest} ${sourceIds} ${ofOwner}`;
    return same.flatMap((cohort) => {
      const notes = [...overrides, ...common, ...(cohort.notes ?? [])];
      const isOverridden = told.length === 0 && notes.length === overrides.length;
      return told.length + notes.length > 0
        ? { cohort, told, digest, toldKey, notes, sensitive, adopted, isOverridden }
        : [];
    });
  });

  const alike = [...groupBy(outcomes.flat(), ({ toldKey }) => toldKey).values()].flatMap((same) => [
    ...groupBy(same, ({ cohort, notes }) => JSON.stringify([cohort.count === 0, notes])).values(),
  ]);
  const cases = alike.map((same) => ({
    project: named(projectId),
    interface_count: same.reduce((count, { cohort }) => count + cohort.count, 0),
    interfaces: same
      .flatMap(({ cohort }) => cohort.interfaces)
      .sort((a, b) => a.name.localeCompare(b.name))
      .slice(0, INTERFACES_NAMED),
    groups: [...new Set(same.flatMap(({ cohort }) => decidingGroups(cohort, touched)))].map(named),
    effects: same[0].told,
    digest: same[0].digest,
    notes: same[0].notes,
    sensitive: [...new Set(same.flatMap(({ sensitive }) => sensitive))],
    adopted: same[0].adopted,
    ...(same[0].isOverridden && { isOverridden: true as const }),
  }));
  return withinBudget(cases);
}

/** The groups that were joined or left, and those whose rules were touched. */
function decidingGroups(cohort: Cohort, touched: ReadonlySet<string>): string[] {
  const moved = joinedOrLeft(cohort);
  return groupsOf([cohort]).filter((id) => touched.has(id) || moved.includes(id));
}

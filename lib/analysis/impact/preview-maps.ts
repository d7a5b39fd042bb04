import { type Actor, isOperator } from '@/lib/auth/permissions';
import {
  captioned,
  type CaptionedCoverage,
  type RuleCaption,
} from '@/lib/policy/coverage/captions';
import type { MapChange } from '@/lib/policy/coverage/types';
import { describeRule, type Names, remoteText } from '@/lib/policy/describe-rule';
import type { Effect } from '@/lib/policy/impact/effects';
import { changedCoverage } from '@/lib/policy/impact/on-map';
import { holderOf } from '@/lib/policy/operator/holder';
import type { Rule } from '@/lib/policy/rule';

import { effectsOf } from './adopted-effects';
import type { Cohort } from './cohorts';
import { comparisonsOf } from './comparisons';
import { filtersOf, type ImpactInput } from './input';
import { concealedFrom, namesFor } from './known-to';

export interface PreviewMap extends CaptionedCoverage {
  changes: MapChange[];
  /** The interface that it is drawn for; absent for a group without members. */
  example?: { id: string; name: string };
}

/** Draws a change for the largest set of the actor's interfaces that feels it, a map a direction. */
export function previewMaps(input: ImpactInput, actor: Actor): PreviewMap[] {
  const isOwn = ({ projectId }: Cohort): boolean => projectId === actor.projectId;
  const cohorts = input.cohorts
    .filter((cohort) => isOperator(actor) || isOwn(cohort))
    // A map shows our rules, and would mislead where an owner's have a say.
    .filter(({ ownersRules }) => !ownersRules?.hasAcls)
    .sort((a, b) => b.count - a.count);
  for (const comparison of comparisonsOf(input, cohorts)) {
    // A map marks the rows of the groups' rules, and has none for an operator's.
    if (comparison.changesAbove) continue;
    const [largest] = comparison.cohorts;
    const effects = effectsOf(comparison).certain;
    if (largest && effects.length > 0) return mapsOf(input, largest, effects);
  }
  return [];
}

function mapsOf(input: ImpactInput, cohort: Cohort, effects: readonly Effect[]): PreviewMap[] {
  const { before, after } = filtersOf(input, cohort);
  const names = namesFor(input, cohort.projectId);
  const concealed = concealedFrom(input, cohort.projectId, names);

  const directions = (['ingress', 'egress'] as const).filter((direction) =>
    effects.some((effect) => effect.direction === direction),
  );
  return directions.map((direction) => {
    const drawn = changedCoverage({ before, after, effects }, direction, concealed);
    const operatorRules = [before, after].flatMap((each) => each.operatorRules ?? []);
    const filter = { ...after, operatorRules, rules: [...before.rules, ...after.rules] };
    const map = captioned(drawn.coverage, {
      filter,
      names,
      captionOf: (rule) => captionOf(rule, names),
    });
    return { ...map, changes: drawn.changes, example: cohort.interfaces[0] };
  });
}

function captionOf(rule: Rule, names: Names): RuleCaption {
  return {
    sentence: describeRule(rule, names),
    description: '',
    groupId: rule.groupId,
    groupName: names.get(rule.groupId) ?? '',
    stateless: false,
    ...('action' in rule && { holder: holderOf(rule), remote: remoteText(rule.remote, names) }),
  };
}

import type { Pace } from '@/lib/model/pace';
import type { FullImpact } from '@/lib/model/schemas/impact';
import { effectsBetween } from '@/lib/policy/impact/effects';
import { laterEffects } from '@/lib/policy/impact/later';
import type { Rule } from '@/lib/policy/rule';

import { comparisonsOf } from './comparisons';
import type { ImpactInput } from './input';
import { namesFor } from './known-to';
import { sensitiveOpened } from './sensitive';

/**
 * What a write may do in other projects, from what its writer can know: the rules that it changes, and
 * those of groups that the writer sees. Exact counts would let the writer probe the others' rules and addresses.
 * An operator rule counts only if the write changes what it means, since one that the writer may not know could come first.
 */
export async function impactElsewhere(
  input: ImpactInput,
  writerProjectId: string,
  pace: Pace,
): Promise<FullImpact['elsewhere']> {
  const cohorts = input.cohorts.filter(({ projectId }) => projectId !== writerProjectId);
  if (cohorts.length === 0) return undefined;
  const seen = namesFor(input, writerProjectId);
  const { changed, bearing } = input.states.atStake;
  const isKnown = (rule: Rule): boolean =>
    'action' in rule
      ? changed.has(rule) && seen.has(rule.groupId)
      : changed.has(rule) || seen.has(rule.groupId);
  const known = new Set([...bearing].filter(isKnown));
  const narrowed = { ...input, states: { ...input.states, atStake: { changed, bearing: known } } };

  const outcomes = await pace.map(
    comparisonsOf(narrowed, cohorts, writerProjectId),
    ({ before, after, cohorts: same, standIns }) => {
      const effects = [...effectsBetween(before, after), ...laterEffects(before, after, changed)];
      return {
        felt: same.filter(
          ({ count, notes = [] }) => count > 0 && effects.length + notes.length > 0,
        ),
        sensitive: sensitiveOpened(effects, input, standIns),
      };
    },
  );
  const felt = outcomes.flatMap((outcome) => outcome.felt);
  return {
    writerProjectId,
    projects: new Set(felt.map(({ projectId }) => projectId)).size,
    interfaces: felt.reduce((sum, { count }) => sum + count, 0),
    sensitive: [...new Set(outcomes.flatMap(({ sensitive }) => sensitive))],
  };
}

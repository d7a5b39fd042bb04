import {
  type Filtering,
  type OperatorAcls,
  type PortRules,
  type TrafficChange,
  trafficChange,
} from '@/lib/compile/ovn/owners';
import type { AdoptedCase, ImpactEffect } from '@/lib/model/schemas/impact';
import { admittedTraffic, settleSteps, stepsOf } from '@/lib/policy/evaluator';
import type { Filter } from '@/lib/policy/filter';
import { type Effect, effectsBetween } from '@/lib/policy/impact/effects';
import { effectsOver } from '@/lib/policy/impact/effects-over';
import type { Direction } from '@/lib/policy/rule';
import { trafficOf } from '@/lib/policy/sets/blocks';

import type { Cohort, Setup } from './cohorts';
import type { Comparison } from './comparisons';

const DIRECTIONS = ['ingress', 'egress'] as const;

export interface ComparedEffects {
  certain: Effect[];
  /** What may also be so, where the owner's rules cannot be worked out. */
  doubtful: Effect[];
}

/** The effects of a comparison: for adopted ports, what is left once their owners' rules have had their say. */
export function effectsOf({
  before,
  after,
  cohorts: [cohort],
  standIns,
}: Comparison): ComparedEffects {
  if (!cohort?.ownersRules) return { certain: effectsBetween(before, after), doubtful: [] };
  const found: ComparedEffects = { certain: [], doubtful: [] };
  for (const direction of DIRECTIONS) {
    const change = changeOn(cohort, cohort.ownersRules, { before, after }, direction);
    const [opens, closes] = [
      { effect: 'opens', direction },
      { effect: 'closes', direction },
    ] as const;
    found.certain.push(
      ...effectsOver(change.opens, after, opens),
      ...effectsOver(change.closes, before, closes),
    );
    found.doubtful.push(
      ...effectsOver(change.mayOpen, after, opens),
      ...effectsOver(change.mayClose, before, closes),
    );
  }
  if (standIns) {
    // Whether an owner's ACL matches a concealed address is not told either.
    const concealed = effectsBetween(before, after).filter(
      ({ remote }) => 'id' in remote && standIns.concealed.has(remote.id),
    );
    found[cohort.ownersRules.hasAcls ? 'doubtful' : 'certain'].push(...concealed);
  }
  return found;
}

export function changeOn(
  cohort: Cohort,
  rules: PortRules,
  { before, after }: Record<'before' | 'after', Filter>,
  direction: Direction,
): TrafficChange {
  const filteringOf = (setup: Setup | undefined, filter: Filter): Filtering => {
    if (!setup) return 'shut';
    if (setup.isMonitored) return 'monitored';
    return setup.portSecurity
      ? admittedTraffic({ ...filter, operatorRules: [] }, direction)
      : 'owner';
  };
  const aclsOf = (setup: Setup | undefined, filter: Filter): OperatorAcls => {
    const steps = stepsOf(filter, direction);
    const { allowed, denied } = settleSteps(steps, ({ rule }) => rule.action === 'allow');
    return {
      allow: trafficOf(allowed),
      drop: trafficOf(denied),
      isQuarantine: !!setup?.quarantine,
    };
  };
  return trafficChange(
    rules,
    direction,
    { before: filteringOf(cohort.before, before), after: filteringOf(cohort.after, after) },
    { before: aclsOf(cohort.before, before), after: aclsOf(cohort.after, after) },
  );
}

/** Undefined where the ports can share a case with any others that have the same effects. */
export function adoptedCase(
  { before, after }: Cohort,
  {
    told,
    unlisted,
    doubtful,
  }: { told: ImpactEffect[]; unlisted: ImpactEffect[]; doubtful: readonly Effect[] },
): AdoptedCase | undefined {
  // Leaving monitor mode hands the port to our rules as an adoption does.
  const isBeingAdopted = before?.portSecurity === false && before !== after;
  const overrules = isBeingAdopted && told.some(({ effect }) => effect === 'opens');
  const isUnknown = isBeingAdopted && doubtful.length > 0;
  const listsAddresses = told.some(({ part }) => part?.prefixes.length);
  return overrules || isUnknown || listsAddresses ? { unlisted, overrules, isUnknown } : undefined;
}

export function doubtNotes(doubtful: readonly ImpactEffect[], rules?: PortRules): string[] {
  if (doubtful.length === 0) return [];
  const unread = (rules?.unread ?? []).map((id) => id.slice(0, 8)).join(', ');
  return [
    ...doubtful.map(({ text }) =>
      text.replace(/^Opens/, 'May open').replace(/^Closes/, 'May close'),
    ),
    ...(unread ? [`Foreign ACLs that cannot be read exactly: ${unread}`] : []),
  ];
}

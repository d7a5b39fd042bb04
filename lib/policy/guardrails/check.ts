import { admittedTraffic, type Filter } from '../filter';
import { blockOf } from '../impact/gain';
import { laterEffects } from '../impact/later';
import type { Direction, Rule } from '../rule';
import {
  intersectTraffic,
  isNoTraffic,
  subtractTraffic,
  type TrafficSet,
  trafficSet,
  unionTraffic,
} from '../sets/traffic-set';
import { forbiddenBy, type Statement } from './guardrail';

/** All that the filter admits against the statement. */
export function violation(statement: Statement, filter: Filter): TrafficSet {
  const admitted = admittedTraffic(filter, statement.direction);
  return intersectTraffic(admitted, trafficSet(forbiddenBy(statement)));
}

/**
 * What a change adds to the violation, at once or by outlasting a temporary rule.
 * `changed` are the rules that it touched.
 */
export function addedViolation(
  statement: Statement,
  { before, after }: Record<'before' | 'after', Filter>,
  changed: ReadonlySet<Rule>,
): TrafficSet {
  const standing = violation(statement, after);
  if (isNoTraffic(standing)) return standing;
  const prolonged = laterEffects(before, after, changed)
    .filter(({ effect, direction }) => effect === 'opens' && direction === statement.direction)
    .map((effect) => trafficSet(blockOf(effect)));
  return unionTraffic([
    subtractTraffic(standing, admittedTraffic(before, statement.direction)),
    intersectTraffic(standing, unionTraffic(prolonged)),
  ]);
}

/** It closes something, and opens nothing. */
export function onlyNarrows({ before, after }: Record<'before' | 'after', Filter>): boolean {
  const exceeds = (a: Filter, b: Filter): boolean =>
    (['ingress', 'egress'] satisfies Direction[]).some(
      (side) => !isNoTraffic(subtractTraffic(admittedTraffic(a, side), admittedTraffic(b, side))),
    );
  return !exceeds(after, before) && exceeds(before, after);
}

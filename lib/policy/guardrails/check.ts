import { allowancesOf } from '../evaluator';
import type { Filter } from '../filter';
import { openedBy } from '../impact/effects';
import { blockOf } from '../impact/gain';
import { laterEffects } from '../impact/later';
import type { Direction, Rule } from '../rule';
import { blocksMeet, clipBlocks } from '../sets/blocks';
import type { TrafficBlock } from '../sets/traffic-set';

/** The packets that a guardrail forbids. */
export interface Forbidden extends TrafficBlock {
  readonly direction: Direction;
}

type Change = Record<'before' | 'after', Filter>;

/** All that the filter admits of it. */
export function violation(forbidden: Forbidden, filter: Filter): TrafficBlock[] {
  return clipBlocks(allowancesOf(filter, forbidden.direction), forbidden);
}

/** Likewise, with what it admits once its temporary denies are over. */
export function eventualViolation(forbidden: Forbidden, filter: Filter): TrafficBlock[] {
  return violation(forbidden, withoutTemporaryDenies(filter));
}

function withoutTemporaryDenies(filter: Filter): Filter {
  const operatorRules = filter.operatorRules?.filter(
    ({ action, expiresAt }) => action !== 'deny' || !expiresAt,
  );
  return { ...filter, operatorRules };
}

/**
 * What a change adds to the violation, at once or by outlasting a temporary rule.
 * `changed` are the rules that it touched.
 */
export function addedViolation(
  forbidden: Forbidden,
  { before, after }: Change,
  changed: ReadonlySet<Rule>,
): TrafficBlock[] {
  const { direction } = forbidden;
  const atMost = allowancesOf(withoutTemporaryDenies(after), direction);
  const hasTemporaryPass = after.operatorRules?.some(
    ({ action, expiresAt }) => action === 'pass' && expiresAt,
  );
  if (!hasTemporaryPass && !atMost.some((each) => blocksMeet(each, forbidden))) return [];
  const opened = (was: Filter, is: Filter) => openedBy(was, is, direction);
  const effects = [...opened(before, after), ...laterEffects(before, after, changed, opened)];
  return clipBlocks(effects.map(blockOf), forbidden);
}

/** It closes something, and opens nothing. */
export function onlyNarrows({ before, after }: Change): boolean {
  const exceeds = (a: Filter, b: Filter): boolean =>
    (['ingress', 'egress'] as const).some((direction) => openedBy(b, a, direction).length > 0);
  return !exceeds(after, before) && exceeds(before, after);
}

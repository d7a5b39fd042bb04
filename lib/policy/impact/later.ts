import type { Filter } from '../filter';
import type { Rule } from '../rule';
import { type Effect, effectsBetween } from './effects';

export interface TimedRule extends Rule {
  /** When it expires, in milliseconds. Infinity, or absent, for a rule that stays. */
  readonly endsAt?: number;
}

/**
 * What a change opens and closes at the last moment of each of the `changed` rules, when the rules
 * that expire sooner are gone. A lasting rule under a temporary one has no effect until then.
 */
export function laterEffects(
  before: Filter,
  after: Filter,
  changed: ReadonlySet<Rule>,
  between = effectsBetween,
): Effect[] {
  const rules = [...before.rules, ...after.rules];
  const soonest = rules.reduce((first, rule) => Math.min(first, endOf(rule)), Infinity);
  const moments = new Set(rules.filter((rule) => changed.has(rule)).map(endOf));
  return [...moments]
    .filter((moment) => moment > soonest)
    .flatMap((moment) => between(leftAt(moment, before), leftAt(moment, after)));
}

function leftAt(moment: number, filter: Filter): Filter {
  return { ...filter, rules: filter.rules.filter((rule) => endOf(rule) >= moment) };
}

function endOf({ endsAt = Infinity }: TimedRule): number {
  return endsAt;
}

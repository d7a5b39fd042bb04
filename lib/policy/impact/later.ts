import type { Filter } from '../filter';
import type { Rule } from '../rule';
import { countUpTo } from '../sets/edges';
import { type Effect, effectsBetween } from './effects';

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
  const moments = new Set([
    ...momentsOf(after, before, changed),
    ...momentsOf(before, after, changed),
  ]);
  return [...moments].flatMap((moment) => between(leftAt(moment, before), leftAt(moment, after)));
}

/** Until the next rule that could cover them expires, the changed rules gain nothing more, so one moment stands for all. */
function momentsOf(own: Filter, other: Filter, changed: ReadonlySet<Rule>): number[] {
  const above = own.operatorRules ?? [];
  const ascending = (rules: readonly Rule[]): number[] =>
    [...new Set(rules.map(endOf))].sort((a, b) => a - b);
  const expiries = ascending([...above, ...(other.operatorRules ?? []), ...other.rules]).filter(
    Number.isFinite,
  );
  // When an operator rule expires, any rule below it may start to decide.
  const ends = ascending(
    [...above, ...own.rules].filter((rule) => above.length > 0 || changed.has(rule)),
  );
  const expiredBefore = (moment = -Infinity): number => countUpTo(expiries, moment - 1);
  return ends.filter((end, index) => expiredBefore(end) > expiredBefore(ends[index - 1]));
}

function leftAt(moment: number, filter: Filter): Filter {
  const isLeft = (rule: Rule): boolean => endOf(rule) >= moment;
  return {
    ...filter,
    rules: filter.rules.filter(isLeft),
    operatorRules: filter.operatorRules?.filter(isLeft),
  };
}

function endOf({ expiresAt }: Rule): number {
  return expiresAt?.getTime() ?? Infinity;
}

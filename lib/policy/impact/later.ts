import type { Filter } from '../filter';
import type { Rule } from '../rule';
import { countUpTo } from '../sets/edges';
import { type Effect, effectsBetween } from './effects';

type Expiring = Pick<Rule, 'expiresAt'>;

const FOR_GOOD: Expiring = { expiresAt: null };
const MOST_MOMENTS = 8;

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
  const ascending = (rules: readonly Expiring[]): number[] =>
    [...new Set(rules.map(endOf))].sort((a, b) => a - b);
  const expiries = ascending([...above, ...(other.operatorRules ?? []), ...other.rules]).filter(
    Number.isFinite,
  );
  const otherAbove = other.operatorRules ?? [];
  const isSameAbove =
    above.length === otherAbove.length &&
    above.every((rule, at) => rule === otherAbove[at] && !changed.has(rule));
  // Beside an interface that admits nothing, the end of a deny only adds to the difference.
  const isOtherShut = other.portSecurity && otherAbove.length + other.rules.length === 0;
  // Under the same operator rules the groups only come to decide more, but for a `pass` that ends.
  const ends = ascending(
    isSameAbove
      ? [
          ...above.filter(({ action }) => action === 'pass'),
          ...own.rules.filter((rule) => changed.has(rule)),
          ...(own.portSecurity === other.portSecurity || above.length === 0 ? [] : [FOR_GOOD]),
        ]
      : [
          ...above.filter(({ action }) => action !== 'deny' || !isOtherShut),
          ...own.rules,
          FOR_GOOD,
        ],
  );
  const expiredBefore = (moment = -Infinity): number => countUpTo(expiries, moment - 1);
  const moments = ends.filter((end, index) => expiredBefore(end) > expiredBefore(ends[index - 1]));
  // A script may keep a thousand temporary denies. The last moment stays, so nothing that lasts is missed.
  return isSameAbove || moments.length <= MOST_MOMENTS
    ? moments
    : [...moments.slice(0, MOST_MOMENTS / 2), ...moments.slice(-MOST_MOMENTS / 2)];
}

function leftAt(moment: number, filter: Filter): Filter {
  const isLeft = (rule: Rule): boolean => endOf(rule) >= moment;
  return {
    ...filter,
    rules: filter.rules.filter(isLeft),
    operatorRules: filter.operatorRules?.filter(isLeft),
  };
}

function endOf({ expiresAt }: Expiring): number {
  return expiresAt?.getTime() ?? Infinity;
}

import { type Filter, remoteAddresses } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import { remoteKey, type Rule } from '@/lib/policy/rule';
import type { AddressSet } from '@/lib/policy/sets/address-set';
import { meets, subtractEdges, uniteEdges } from '@/lib/policy/sets/edges';
import { servicesOf } from '@/lib/policy/sets/service-set';
import { type Cohort, isMoved, joinedOrLeft } from './cohorts';

type Both<T> = Record<'before' | 'after', T>;

export interface AtStake {
  /** The rules that may mean something else now. */
  changed: ReadonlySet<Rule>;
  /** These, and the rules that could admit the same packets. No other bears on the impact. */
  bearing: ReadonlySet<Rule>;
}

/** `changedRemotes` are the groups and address groups whose addresses may have changed. */
export function rulesAtStake(
  rules: Both<readonly Rule[]>,
  cohorts: readonly Cohort[],
  changedRemotes: ReadonlySet<string>,
): AtStake & { rewritten: ReadonlySet<Rule> } {
  const moved = new Set(cohorts.flatMap(joinedOrLeft));
  const [before, after] = [new Set(rules.before), new Set(rules.after)];
  const gone = rules.before.filter((rule) => !after.has(rule));
  const rewritten = new Set([...gone, ...rules.after.filter((rule) => !before.has(rule))]);
  const isChanged = (rule: Rule): boolean =>
    rewritten.has(rule) ||
    moved.has(rule.groupId) ||
    ('id' in rule.remote && changedRemotes.has(rule.remote.id));

  const all = [...gone, ...rules.after];
  const bearing = sidesOf(all).flatMap((side) => {
    const services = uniteEdges(side.filter(isChanged).map(servicesOf));
    return services.length > 0 ? side.filter((rule) => meets(servicesOf(rule), services)) : [];
  });
  return { rewritten, changed: new Set(all.filter(isChanged)), bearing: new Set(bearing) };
}

/**
 * The rules that bear on interfaces which the write left as they were. Those gain and lose only the packets
 * of rewritten rules, and of addresses that joined or left a remote. It reads concealed addresses too.
 */
export function bearingOnUnmoved(
  { rewritten, bearing }: ReturnType<typeof rulesAtStake>,
  cohorts: readonly Cohort[],
  { before, after }: Both<Filter['addresses']>,
): ReadonlySet<Rule> {
  if (cohorts.every(isMoved)) return new Set();
  const isChanged = (rule: Rule): boolean =>
    rewritten.has(rule) ||
    ('id' in rule.remote && before.get(rule.remote.id) !== after.get(rule.remote.id));
  const addressesAtStake = (rule: Rule): AddressSet[] => {
    const was = remoteAddresses(rule.remote, rule.family, before);
    const is = remoteAddresses(rule.remote, rule.family, after);
    return rewritten.has(rule) ? [was, is] : [subtractEdges(was, is), subtractEdges(is, was)];
  };

  const near = sidesOf([...bearing]).flatMap((side) => {
    const changed = side.filter(isChanged);
    const alike = groupBy(changed, (rule) => `${remoteKey(rule.remote)} ${rewritten.has(rule)}`);
    const addresses = uniteEdges([...alike.values()].flatMap(([rule]) => addressesAtStake(rule)));
    const services = uniteEdges(changed.map(servicesOf));
    return side.filter(
      (rule) =>
        isChanged(rule) ||
        (meets(servicesOf(rule), services) &&
          meets(remoteAddresses(rule.remote, rule.family, after), addresses)),
    );
  });
  return new Set(near);
}

function sidesOf(rules: readonly Rule[]): Rule[][] {
  return [...groupBy(rules, ({ direction, family }) => `${direction} ${family}`).values()];
}

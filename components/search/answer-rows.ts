import { groupBy } from '@/lib/policy/group-by';
import type { Answer, ReachedInterface, ReachingSource, WayIn } from '@/lib/views/who-can-reach';

export interface Opening extends WayIn {
  id: string;
  from: ReachingSource;
  /** Those that it may hold for: see `opensTo`. */
  candidates: readonly ReachedInterface[];
}

/** One for each rule, widest source first. */
export function openingsOf({ sources, interfaces }: Answer): Opening[] {
  const memberships = interfaces.flatMap((member) => member.groupIds.map((id) => ({ id, member })));
  const members = new Map(
    [...groupBy(memberships, ({ id }) => id)].map(([id, same]) => [
      id,
      same.map(({ member }) => member),
    ]),
  );
  return sources.flatMap((from, place) =>
    from.ways.map((way, index) => {
      const candidates =
        way.holder === 'security_group' ? (members.get(way.group.id) ?? []) : interfaces;
      return { ...way, id: `${place} ${index}`, from, candidates };
    }),
  );
}

export function opensTo(
  { holder, group, policySets }: WayIn,
  { groupIds, policySet }: ReachedInterface,
): boolean {
  return (
    policySets.includes(policySet) && (holder !== 'security_group' || groupIds.includes(group.id))
  );
}

import { groupBy } from '@/lib/policy/group-by';
import type { Answer, ReachedInterface, ReachingSource, WayIn } from '@/lib/views/who-can-reach';

export interface Opening extends WayIn {
  id: string;
  from: ReachingSource;
  /** The members of the rule's group. */
  interfaces: readonly ReachedInterface[];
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
  return sources.flatMap((from) =>
    from.ways.map((way) => ({
      ...way,
      id: way.ruleId,
      from,
      interfaces: members.get(way.group.id) ?? [],
    })),
  );
}

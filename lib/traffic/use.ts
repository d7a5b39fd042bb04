import type { NotNull } from 'kysely';
import { anyOf, kysely } from '@/lib/db/query';
import { ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { UsedServices } from '@/lib/policy/coverage/types';
import type { Watchfulness } from '@/lib/policy/findings/types';
import { groupBy } from '@/lib/policy/group-by';
import { edgesOf, intersectEdges, subtractEdges } from '@/lib/policy/sets/edges';
import { lengthOf, timeSeeing } from '@/lib/policy/traffic/watched-time';
import { loadPeriods } from './gaps';
import { keptSince } from './stored';

export interface RuleUse {
  connections: number;
  /** Those that no other rule admitted. */
  alone: number;
  lastUsed: Date;
}

/** Bounds the cost of a page. A map marks what it found used, and claims nothing of the rest. */
const MOST = { conversations: 20_000, marks: 2000 };

/** By rule, on the actor's own interfaces. An operator's deny counts what it dropped. Checks no permission on the rules. */
export async function loadRuleUse(
  { db, actor }: Read,
  ruleIds: readonly string[],
): Promise<Map<string, RuleUse>> {
  const rows = await kysely(db)
    .selectFrom('rule_use')
    .select(({ fn }) => [
      'rule_id',
      fn.sum<number>('connections').as('connections'),
      fn.sum<number>('alone').as('alone'),
      fn.max('last_used').as('lastUsed'),
    ])
    .where('rule_id', '=', anyOf(ruleIds))
    .where((eb) => eb.and(ownedBy(actor)))
    .groupBy('rule_id')
    .execute();
  return new Map(rows.map(({ rule_id, ...use }) => [rule_id, use]));
}

/** What each rule has admitted in the kept time, on one of the actor's interfaces or on those in a group. */
export async function loadUsedServices(
  { db, actor }: Read,
  of: { kind: 'interface' | 'security_group'; id: string },
): Promise<UsedServices> {
  const query = kysely(db);
  const members = query
    .selectFrom('memberships')
    .select('memberships.interface_id')
    .where('security_group_id', '=', of.id);
  const admitted = query
    .selectFrom('conversations')
    .select(['protocol', 'place', 'rule_ids'])
    .where((eb) =>
      of.kind === 'interface' ? eb('interface_id', '=', of.id) : eb('interface_id', 'in', members),
    )
    .where((eb) => eb.and({ ...ownedBy(actor), verdict: 'allowed' }))
    .where('place', 'is not', null)
    .limit(MOST.conversations);
  const rows = await query
    .selectFrom(admitted.as('admitted'))
    .select(({ fn }) => ['protocol', 'place', fn<string>('unnest', ['rule_ids']).as('rule_id')])
    .distinct()
    .limit(MOST.marks)
    .$narrowType<{ protocol: NotNull; place: NotNull }>()
    .execute();
  return Object.fromEntries(
    Array.from(
      groupBy(rows, (row) => row.rule_id),
      ([id, own]) => [id, own.map(({ protocol, place }) => ({ protocol, place }))],
    ),
  );
}

/** By group, for its members among the actor's interfaces. A group without any is left out. */
export async function loadWatchfulness(
  { db, actor }: Read,
  groupIds: readonly string[],
): Promise<Map<string, Watchfulness>> {
  const [since, now] = [keptSince(), Date.now()];
  const members = await kysely(db)
    .selectFrom('memberships')
    .innerJoin('interfaces', 'interfaces.id', 'interface_id')
    .select(['security_group_id', 'interface_id', 'joined_at'])
    .where('security_group_id', '=', anyOf(groupIds))
    .where((eb) => eb.and(ownedBy(actor)))
    .execute();
  const ids = [...new Set(members.map((member) => member.interface_id))];
  const periods = await loadPeriods(db, ids, since);
  const losses = kysely(db)
    .selectFrom('traffic_losses')
    .where('interface_id', '=', anyOf(ids))
    .where('last_at', '>=', since);
  const lossy = await losses.select('interface_id').distinct().execute();
  const hasLost = new Set(lossy.map((row) => row.interface_id));
  // While conntrack was too full to read, no allowed connection need have been seen.
  const unread = groupBy(
    await losses.selectAll().where('is_counted', '=', false).execute(),
    (row) => row.interface_id,
  );

  // What a member did before it joined says nothing of this group's rules.
  const shareOf = ({ interface_id, joined_at }: (typeof members)[number]): number => {
    const from = Math.max(joined_at.getTime(), since.getTime());
    const blind = (unread.get(interface_id) ?? []).flatMap(({ first_at, last_at }) =>
      first_at < last_at ? [[first_at.getTime(), last_at.getTime()] as const] : [],
    );
    const watched = timeSeeing(periods.get(interface_id) ?? [], 'allowed');
    const seen = subtractEdges(watched, edgesOf(blind));
    return from < now ? lengthOf(intersectEdges([from, now], seen)) / (now - since.getTime()) : 0;
  };
  return new Map(
    Array.from(
      groupBy(members, (member) => member.security_group_id),
      ([groupId, own]) => [
        groupId,
        {
          share: own.reduce((least, member) => Math.min(least, shareOf(member)), 1),
          hasLosses: own.some((member) => hasLost.has(member.interface_id)),
        },
      ],
    ),
  );
}

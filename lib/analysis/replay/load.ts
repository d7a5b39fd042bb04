import { type SelectQueryBuilder, sql } from 'kysely';
import type { Cohort } from '@/lib/analysis/impact/cohorts';
import type { Db } from '@/lib/db/database';
import { ago, allOf, anyOf, COUNT, kysely, type Tables, textArray } from '@/lib/db/query';
import { LAST_PORT } from '@/lib/policy/port-set';
import { SCTP } from '@/lib/policy/protocol';
import { intervalsOf } from '@/lib/policy/sets/edges';
import { protocolAt, servicePoint, type ServiceSet } from '@/lib/policy/sets/service-set';
import type { TrafficVerdict } from '@/lib/policy/traffic/conversation';
import { HEARD_MS } from '@/lib/traffic/gaps';
import type { ConversationRow } from '@/lib/traffic/stored';

export type Recorded = ConversationRow & { combination: string | null };

/** Past the first, the most recent are chosen among some only. */
const MOST = { read: 200_000, tried: 20_000, ranges: 64 };

/** The cohorts' interfaces, as a query asks for them. */
export interface Members {
  ids: string[];
  combinations: string[];
}

export function membersOf(cohorts: readonly Cohort[]): Members {
  return {
    ids: cohorts.flatMap(({ members }) => (members && 'ids' in members ? members.ids : [])),
    combinations: cohorts.flatMap(({ members }) =>
      members && 'combination' in members ? members.combination : [],
    ),
  };
}

/** The members' conversations that may lie within these services, the most recent first. */
export async function loadRecorded(
  db: Db,
  members: Members,
  { services, verdicts }: { services: ServiceSet; verdicts: TrafficVerdict[] },
): Promise<{ rows: Recorded[]; isPartial: boolean }> {
  const ranges = intervalsOf(services).map(([start, end]) => {
    const protocol = protocolAt(start);
    const first = servicePoint({ protocol });
    return { protocol, min: start - first, max: end - first - 1 };
  });
  const isNarrow = ranges.length <= MOST.ranges && ranges.every(({ max }) => max <= LAST_PORT);

  const matching = kysely(db)
    .selectFrom(selectMembers(db, members).as('member'))
    .innerJoin('conversations', 'interface_id', 'member.id')
    .selectAll('conversations')
    .select('combination')
    .where('verdict', '=', anyOf(verdicts))
    .where('shape', '<>', 'scan')
    .$if(isNarrow, (query) =>
      query.where((eb) =>
        eb.or([
          eb('protocol', 'is', null),
          ...ranges.map(({ protocol, min, max }) =>
            // The userspace datapath tracks SCTP without its ports.
            eb('protocol', '=', protocol).and(
              eb.between('place', protocol === SCTP ? 0 : min, max),
            ),
          ),
        ]),
      ),
    )
    .limit(MOST.read);
  const rows = await kysely(db)
    .selectFrom(matching.as('matching'))
    .selectAll()
    .orderBy('last_seen', 'desc')
    .limit(MOST.tried + 1)
    .execute();
  return { rows: rows.slice(0, MOST.tried), isPartial: rows.length > MOST.tried };
}

/** How many of them have their allowed traffic watched now. */
export async function countWatched(db: Db, members: Members): Promise<number> {
  const watched = kysely(db)
    .selectFrom('watch_periods')
    .innerJoin('watch_runs', 'watch_runs.id', 'run_id')
    .select('interface_id')
    .where('ended_at', 'is', null)
    .where('sees', '<>', 'dropped')
    .where('heard_until', '>', ago(HEARD_MS));
  const { count } = await kysely(db)
    .selectFrom(selectMembers(db, members).as('member'))
    .select(COUNT.as('count'))
    .where('member.id', 'in', watched)
    .executeTakeFirstOrThrow();
  return count;
}

/** Gives the same before the write and after it, since only those in `ids` change their combination. */
function selectMembers(
  db: Db,
  { ids, combinations }: Members,
): SelectQueryBuilder<Tables, 'interfaces', { id: string; combination: string | null }> {
  const query = kysely(db);
  return query
    .selectFrom('interfaces')
    .select(['id', sql<string | null>`combination`.as('combination')])
    .where('combination', '=', anyOf(combinations))
    .where('id', '<>', allOf(ids))
    .unionAll(
      query.selectNoFrom([
        sql<string>`unnest(${textArray(ids)})`.as('id'),
        sql<null>`NULL`.as('combination'),
      ]),
    );
}

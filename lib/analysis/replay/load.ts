import { type SelectQueryBuilder, sql } from 'kysely';
import type { Cohort } from '@/lib/analysis/impact/cohorts';
import type { Db } from '@/lib/db/database';
import { ago, allOf, anyOf, COUNT, kysely, type Tables, textArray } from '@/lib/db/query';
import { nameOf } from '@/lib/policy/name-of';
import { LAST_PORT } from '@/lib/policy/port-set';
import { SCTP, TCP } from '@/lib/policy/protocol';
import { intervalsOf } from '@/lib/policy/sets/edges';
import { protocolAt, servicePoint, type ServiceSet } from '@/lib/policy/sets/service-set';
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
  { services, wasDropped }: { services: ServiceSet; wasDropped: boolean },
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
    .where((eb) =>
      wasDropped
        ? eb('verdict', '=', 'dropped').and('shape', '<>', 'scan')
        : // Other protocols than TCP may work without an answer.
          eb('verdict', '<>', 'dropped').and(
            eb('is_answered', '=', true).or('protocol', 'is distinct from', TCP),
          ),
    )
    .$if(isNarrow, (query) =>
      query.where((eb) =>
        eb.or([
          eb('place', 'is', null),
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

export interface Watched {
  /** How many of the members have their allowed traffic watched now. */
  count: number;
  /** When the last of them was first watched. */
  since: Date | null;
  /** How long the least watched of them was watched in all. */
  leastMs: number | null;
  withLosses: number;
}

export async function loadWatched(db: Db, members: Members): Promise<Watched> {
  const query = kysely(db);
  const each = query
    .selectFrom('watch_periods')
    .innerJoin('watch_runs', 'watch_runs.id', 'run_id')
    .innerJoin(selectMembers(db, members).as('member'), 'member.id', 'interface_id')
    .select(({ fn }) => ['interface_id', fn.min('started_at').as('since')])
    .select(
      sql<number>`1000 * extract(epoch FROM sum(coalesce(ended_at, heard_until) - started_at))::float8`.as(
        'ms',
      ),
    )
    .where('sees', '<>', 'dropped')
    .groupBy('interface_id')
    .having((eb) =>
      eb.fn<boolean>('bool_or', [
        eb('ended_at', 'is', null).and('heard_until', '>', ago(HEARD_MS)),
      ]),
    );
  const lossy = query.selectFrom('traffic_losses').select('traffic_losses.interface_id');
  return query
    .selectFrom(each.as('each'))
    .select((eb) => [
      COUNT.as('count'),
      eb.fn.max('since').as('since'),
      eb.fn.min('ms').as('leastMs'),
      eb
        .cast<number>(eb.fn.countAll().filterWhere('each.interface_id', 'in', lossy), 'integer')
        .as('withLosses'),
    ])
    .executeTakeFirstOrThrow();
}

/** The name of one of these interfaces that has passed traffic since then. */
export async function findInUse(
  db: Db,
  ids: readonly string[],
  since: Date,
): Promise<string | undefined> {
  if (ids.length === 0) return undefined;
  const row = await kysely(db)
    .selectFrom('conversations')
    .innerJoin('interfaces', 'interfaces.id', 'interface_id')
    .select(['interfaces.id', 'name'])
    .where('interface_id', '=', anyOf(ids))
    .where('is_answered', '=', true)
    .where('last_seen', '>', since)
    .limit(1)
    .executeTakeFirst();
  return row && nameOf(row);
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

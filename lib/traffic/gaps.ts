import type { Db } from '@/lib/db/database';
import { ago, anyOf, kysely } from '@/lib/db/query';
import { HEARTBEAT_MS } from '@/lib/formats/traffic-protocol';
import { ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { Gap, Traffic, TrafficQuery } from '@/lib/model/schemas/traffic';
import { groupBy } from '@/lib/policy/group-by';
import { intervalsOf } from '@/lib/policy/sets/edges';
import { type Period, unwatchedTime } from '@/lib/policy/traffic/watched-time';

import { keptSince } from './stored';

/** An agent that was heard this lately is taken to be watching still. */
export const HEARD_MS = 2 * HEARTBEAT_MS;

const MOST = { interfaces: 1000, gaps: 1000 };

/** When the actor's interfaces were not watched, or lost records. The most recent come first. */
export async function listGaps(
  { db, actor }: Read,
  {
    interface_id,
    security_group_id,
    since,
  }: Pick<TrafficQuery, 'interface_id' | 'security_group_id' | 'since'>,
): Promise<Pick<Traffic, 'gaps' | 'has_more_gaps'>> {
  const [from, now] = [Math.max(since?.getTime() ?? 0, keptSince().getTime()), Date.now()];
  const memberships = security_group_id ? { some: { security_group_id } } : undefined;
  const ports = await db.interface.findMany({
    where: { ...ownedBy(actor), id: interface_id, memberships },
    select: { id: true, name: true, created_at: true },
    orderBy: [{ project_id: 'asc' }, { name: 'asc' }],
    take: MOST.interfaces + 1,
  });
  const ids = ports.map(({ id }) => id);
  const periods = await loadPeriods(db, ids, new Date(from));
  const losses = groupBy(
    await db.trafficLoss.findMany({
      where: { interface_id: { in: ids }, last_at: { gte: new Date(from) } },
      orderBy: { last_at: 'desc' },
      take: MOST.gaps + 1,
    }),
    (loss) => loss.interface_id,
  );
  const gaps = ports.flatMap(({ id, name, created_at }): Gap[] => {
    const between = (start: number | Date, end: number | Date) => ({
      interface_id: id,
      interface_name: name,
      from: new Date(start).toISOString(),
      to: new Date(end).toISOString(),
    });
    const unwatched = unwatchedTime(
      periods.get(id) ?? [],
      Math.max(from, created_at.getTime()),
      now,
    );
    return [
      ...(['all', 'allowed', 'dropped'] as const).flatMap((missing) =>
        intervalsOf(unwatched[missing]).map((time): Gap => ({
          ...between(...time),
          kind: 'not_watched',
          missing,
        })),
      ),
      ...(losses.get(id) ?? []).map(({ first_at, last_at, count, is_counted }): Gap => ({
        ...between(first_at, last_at),
        kind: 'lost',
        count,
        is_counted,
      })),
    ];
  });
  return {
    gaps: gaps.sort((a, b) => Number(a.to < b.to) - Number(a.to > b.to)).slice(0, MOST.gaps),
    has_more_gaps: ports.length > MOST.interfaces || gaps.length > MOST.gaps,
  };
}

/** By interface. One that goes on ends at infinity. */
export async function loadPeriods(
  db: Db,
  ids: readonly string[],
  since: Date,
): Promise<Map<string, Period[]>> {
  const rows = await kysely(db)
    .selectFrom('watch_periods')
    .innerJoin('watch_runs', 'watch_runs.id', 'run_id')
    .select(['interface_id', 'sees', 'started_at', 'ended_at', 'heard_until'])
    .select((eb) => eb('heard_until', '>', ago(HEARD_MS)).as('is_heard'))
    .where('interface_id', '=', anyOf(ids))
    .where((eb) => eb('ended_at', 'is', null).or('ended_at', '>', since))
    .execute();
  const periodOf = ({
    sees,
    started_at,
    ended_at,
    heard_until,
    is_heard,
  }: (typeof rows)[number]): Period => ({
    sees,
    from: started_at.getTime(),
    to: ended_at?.getTime() ?? (is_heard ? Infinity : heard_until.getTime()),
  });
  return new Map(
    Array.from(
      groupBy(rows, (row) => row.interface_id),
      ([id, own]) => [id, own.map(periodOf)],
    ),
  );
}

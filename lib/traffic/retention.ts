import { sql } from 'kysely';

import type { Db } from '@/lib/db/database';
import { ago, COUNT, kysely } from '@/lib/db/query';

import { HOUR_MS, keptSince } from './stored';

/** Counts are kept by the minute for this long, and then by the hour. */
const MINUTES_KEPT_MS = HOUR_MS;
/** Few enough that no other request waits long. */
const ROWS_AT_ONCE = 5000;

/** Rolls up or deletes a part of what has aged, and says whether there may be more. */
export async function ageTraffic(db: Db): Promise<boolean> {
  const counts = [
    await rollUpMinutes(db),
    await deleteOld(db, 'traffic_hours'),
    await deleteOld(db, 'conversations'),
  ];
  if (counts.includes(ROWS_AT_ONCE)) return true;
  await deleteLeftovers(db);
  return false;
}

async function rollUpMinutes(db: Db): Promise<number> {
  const old = kysely(db)
    .selectFrom('traffic_minutes')
    .select(sql`ctid`.as('ctid'))
    .where('start', '<', ago(MINUTES_KEPT_MS))
    .limit(ROWS_AT_ONCE)
    .forUpdate()
    .skipLocked();
  const { count } = await kysely(db)
    .with('moved', (query) =>
      query
        .deleteFrom('traffic_minutes')
        .where(sql`ctid`, '=', sql`ANY(ARRAY${old})`)
        .returningAll(),
    )
    .with('added', (query) =>
      query
        .insertInto('traffic_hours')
        .columns(['conversation_id', 'start', 'connections'])
        .expression((eb) =>
          eb
            .selectFrom('moved')
            .select([
              'conversation_id',
              sql`date_trunc('hour', start, 'UTC')`.as('hour'),
              (row) => row.fn.sum('connections').as('sum'),
            ])
            .groupBy(['conversation_id', 'hour'])
            .orderBy('conversation_id'),
        )
        .onConflict((conflict) =>
          conflict.columns(['conversation_id', 'start']).doUpdateSet((eb) => ({
            connections: eb('traffic_hours.connections', '+', eb.ref('excluded.connections')),
          })),
        ),
    )
    .selectFrom('moved')
    .select(COUNT.as('count'))
    .executeTakeFirstOrThrow();
  return count;
}

async function deleteOld(db: Db, table: 'traffic_hours' | 'conversations'): Promise<number> {
  const query = kysely(db);
  const old = query
    .selectFrom(table)
    .select(sql`ctid`.as('ctid'))
    .where(table === 'conversations' ? 'last_seen' : 'start', '<', keptSince())
    .limit(ROWS_AT_ONCE)
    .forUpdate()
    .skipLocked();
  const deleted = await query
    .deleteFrom(table)
    .where(sql`ctid`, '=', sql`ANY(ARRAY${old})`)
    .returning('connections')
    .execute();
  return deleted.length;
}

async function deleteLeftovers(db: Db): Promise<void> {
  const [query, old] = [kysely(db), { lt: keptSince() }];
  await db.trafficDrift.deleteMany({ where: { seen_at: old } });
  await db.trafficLoss.deleteMany({ where: { last_at: old } });
  const ended = query.selectFrom('watch_runs').select('id').where('heard_until', '<', old.lt);
  await query
    .deleteFrom('watch_periods')
    .where((eb) => eb('ended_at', '<', old.lt).or('run_id', 'in', ended))
    .execute();
  await db.watchRun.deleteMany({ where: { heard_until: old } });
  await query
    .deleteFrom('rule_use')
    .where((eb) =>
      eb.not(
        eb.exists(eb.selectFrom('securitygrouprules').select('id').whereRef('id', '=', 'rule_id')),
      ),
    )
    .where('rule_id', 'not in', query.selectFrom('operator_rules').select('id'))
    .execute();
  // A range names no port as used, and one that its group no longer has is never written again.
  await query
    .deleteFrom('port_use')
    .whereRef('first_port', '<', 'last_port')
    .where('last_used', '<', old.lt)
    .execute();
  await query
    .deleteFrom('port_use')
    .where((eb) =>
      eb.not(
        eb.exists(
          eb
            .selectFrom('security_groups_port_groups')
            .select('id')
            .whereRef('id', '=', 'port_group_id'),
        ),
      ),
    )
    .execute();
}

import { sql, type SqlBool } from 'kysely';

import type { Db } from '@/lib/db/database';
import { ago, jsonb, kysely, textArray } from '@/lib/db/query';
import { SILENCE_MS } from '@/lib/formats/agent-protocol';

/** The enrolled agent, if any, that last saw the logical port's TAP on its chassis. */
export async function chassisAgentOf(
  db: Db,
  portName: string,
): Promise<{ isLive: boolean } | undefined> {
  const chassis = (...path: string[]) =>
    sql<string>`${sql.ref('report')} #>> ${textArray(['chassis', ...path])}`;
  const agents = await kysely(db)
    .selectFrom('agent_reports')
    .innerJoin('hosts', 'id', 'host_id')
    .select((eb) =>
      eb
        .and([
          eb.ref('is_current'),
          eb('seen_at', '>', ago(SILENCE_MS)),
          eb(chassis('problem'), 'is', null),
        ])
        .as('isLive'),
    )
    .where('token_digest', 'is not', null)
    .where('name', 'in', [chassis('hostname'), chassis('name')])
    .where((eb) => sql<SqlBool>`${eb.ref('report')} #> '{chassis,plugged}' @> ${jsonb(portName)}`)
    .execute();
  return agents.length === 0 ? undefined : { isLive: agents.every(({ isLive }) => isLive) };
}

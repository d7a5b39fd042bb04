import type { Db } from '@/lib/db/database';
import { SILENCE_MS } from '@/lib/formats/agent-protocol';

/** The enrolled agent, if any, that last saw the logical port's TAP on its chassis. */
export async function chassisAgentOf(
  db: Db,
  portName: string,
): Promise<{ isLive: boolean } | undefined> {
  const [agent] = await db.sql<{ isLive: boolean }>`
    SELECT is_current AND seen_at > now() - ${SILENCE_MS} * interval '1 ms'
      AND report #> '{chassis,problem}' IS NULL AS "isLive"
    FROM agent_reports JOIN hosts h ON h.id = host_id
    WHERE token_digest IS NOT NULL
      AND h.name IN (report #>> '{chassis,hostname}', report #>> '{chassis,name}')
      AND report #> '{chassis,plugged}' @> to_jsonb(${portName}::text)
    ORDER BY 1 LIMIT 1`;
  return agent;
}

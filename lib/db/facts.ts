import type pg from 'pg';

import { SILENCE_MS } from '@/lib/formats/agent-protocol';

import { findSilent } from './evict';
import { type HistoryRow, readHistory } from './migrate';
import { OTHERS_ARE_PRESENT } from './presence';

export interface HostFacts {
  name: string;
  hasToken: boolean;
  isLive: boolean;
  seenAt: string | null;
  generation: number;
  refusal: string | null;
  problem: string | null;
  diskProblem: string | null;
  /** The mapped bridges that it has, and on which a new port passes everything. */
  openBridges: string[];
  failures: { id: string; reason: string | null }[];
}

export interface InstallationFacts {
  id: string;
  generation: number;
  neighbours: string[];
  /** The last generation of each term, by its token. */
  termEnds: Record<string, number>;
  hosts: HostFacts[];
}

/** What `portcullis doctor` judges a database by. It is plain JSON, and holds no secret. */
export interface DatabaseFacts {
  settings: Record<string, string>;
  isServed: boolean;
  /** Those that are connected, and have stopped their heartbeat. */
  silentServers: number;
  history: HistoryRow[];
  /** Absent while the schema is not one that these queries can read. */
  installation?: InstallationFacts;
}

const SERVER = `
  SELECT json_object_agg(name, setting) AS settings, ${OTHERS_ARE_PRESENT} AS "isServed",
    to_regclass('_prisma_migrations') IS NOT NULL AS "hasHistory"
  FROM pg_settings WHERE name IN (
    'server_version', 'server_encoding', 'fsync', 'synchronous_commit', 'full_page_writes',
    'transaction_read_only'
  )`;

const INSTALLATION = `
  SELECT id, generation::float8, coalesce(to_jsonb(installation) -> 'neighbours', '[]') AS neighbours,
    (
      SELECT coalesce(json_object_agg(term.token, coalesce(next.first_generation, generation)), '{}')
      FROM epochs AS term LEFT JOIN epochs AS next ON next.number = term.number + 1
    ) AS "termEnds",
    (
      SELECT coalesce(json_agg(host ORDER BY name), '[]') FROM (
        SELECT name, token_digest IS NOT NULL AS "hasToken", seen_at AS "seenAt", refusal,
          coalesce(is_current AND seen_at > now() - interval '${SILENCE_MS} ms', false) AS "isLive",
          coalesce(agent.generation, -1) AS generation, report ->> 'problem' AS problem,
          report ->> 'diskProblem' AS "diskProblem",
          ARRAY(
            SELECT bridge FROM bridge_mappings AS mapping WHERE mapping.host_id = hosts.id AND is_closed
              AND EXISTS (
                SELECT FROM jsonb_array_elements(report -> 'bridges') AS found
                WHERE found ->> 'name' = bridge AND found -> 'isClosed' IS NULL
              )
          ) AS "openBridges",
          (
            SELECT coalesce(json_agg(json_build_object('id', key, 'reason', value -> 'reason')), '[]')
            FROM jsonb_each(report -> 'objects') WHERE value ->> 'state' = 'failed'
          ) AS failures
        FROM hosts LEFT JOIN agent_reports AS agent ON host_id = hosts.id
      ) AS host
    ) AS hosts
  FROM installation`;

const UNDEFINED_TABLE_OR_COLUMN = ['42P01', '42703'];

export async function readFacts(pool: pg.Pool): Promise<DatabaseFacts> {
  const client = await pool.connect();
  try {
    type Server = Pick<DatabaseFacts, 'settings' | 'isServed'> & { hasHistory: boolean };
    const { hasHistory, ...server } = (await client.query<Server>(SERVER)).rows[0] as Server;
    const history = hasHistory ? await readHistory(client) : [];
    const installation = await client.query<InstallationFacts>(INSTALLATION).then(
      ({ rows }) => rows[0],
      (error: pg.DatabaseError) => {
        if (!UNDEFINED_TABLE_OR_COLUMN.includes(error.code ?? '')) throw error;
        return undefined;
      },
    );
    const silentServers = (await findSilent(client)).length;
    return { ...server, silentServers, history, installation };
  } finally {
    client.release();
  }
}

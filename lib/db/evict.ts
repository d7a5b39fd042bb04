import { randomBytes } from 'node:crypto';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

import type pg from 'pg';

import { IN_USE_LOCK } from './presence';

/** With the next beat and an election, a takeover stays within five seconds. */
export const SILENCE_MS = 3000;
/** By then even sessions that are in nobody's way have held their connections long enough. */
const GONE_MS = 60_000;

const PROCESS_KEY = 'portcullis process';
const randomId = (): string => randomBytes(4).toString('hex');

// Threads inherit the id, so that one that computes for long is vouched for by the main thread.
const processId = (getEnvironmentData(PROCESS_KEY) as string | undefined) ?? randomId();
setEnvironmentData(PROCESS_KEY, processId);

/** The `application_name` for one pool's sessions. Its second word names the process. */
export function newSessionName(): string {
  return `portcullis ${processId} ${randomId()}`;
}

const SESSIONS = `
  SELECT pid, state, state_change, split_part(application_name, ' ', 2) AS process
  FROM pg_stat_activity
  WHERE datname = current_database() AND usename = session_user
    AND application_name ~ '^portcullis [0-9a-f]{8} [0-9a-f]{8}$'`;

const FIND_SILENT = `
  SELECT process, now() - max(state_change) > interval '${GONE_MS} ms' AS "isGone"
  FROM (${SESSIONS}) AS sessions
  GROUP BY process HAVING now() - max(state_change) > interval '${SILENCE_MS} ms'`;

// A server may only be busy, so its transactions are spared until one holds somebody else up.
// An advisory lock outside a transaction is the lead, or the right to migrate, unless it is the
// one that every session shares.
const END_SESSIONS = `
  WITH theirs AS MATERIALIZED (SELECT * FROM (${SESSIONS}) AS sessions WHERE process = $1),
  blocked AS (
    SELECT FROM pg_locks
    WHERE NOT granted AND pid NOT IN (SELECT pid FROM theirs)
      AND pg_blocking_pids(pid) && ARRAY(SELECT pid FROM theirs)
  )
  SELECT pg_terminate_backend(pid) FROM theirs
  WHERE $2 OR CASE state
    WHEN 'idle' THEN pid IN (
      SELECT pid FROM pg_locks
      WHERE locktype = 'advisory' AND (classid, objid) <> (0, ${IN_USE_LOCK}))
    ELSE EXISTS (SELECT FROM blocked) END`;

export interface SilentProcess {
  process: string;
  isGone: boolean;
}

export async function findSilent(session: pg.ClientBase): Promise<SilentProcess[]> {
  return (await session.query<SilentProcess>({ name: 'silent', text: FIND_SILENT })).rows;
}

/** Ends the sessions of a silent process that hold locks that others need, and counts them. */
export async function evict(session: pg.Client, silent: SilentProcess): Promise<number> {
  return (await session.query(END_SESSIONS, [silent.process, silent.isGone])).rows.length;
}

/** Ends the other sessions of this one's pool, after a hang-up that PostgreSQL may not have heard. */
export async function evictOwn(session: pg.Client): Promise<void> {
  await session.query(`
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid()`);
}

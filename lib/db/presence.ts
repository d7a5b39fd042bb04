import { setTimeout as delay } from 'node:timers/promises';

import type pg from 'pg';

/**
 * Each of our connections to a PostgreSQL server shares this advisory lock. A restore takes it for
 * itself, so it cannot start under a running server, and a server that starts waits for it.
 */
export const IN_USE_LOCK = 72707370;

/** PostgreSQL frees a session's locks a moment after its server has stopped. */
const LINGERING_MS = 2000;
const RETRY_MS = 50;

export async function announcePresence(client: pg.ClientBase): Promise<void> {
  await client.query(`SELECT pg_advisory_lock_shared(${IN_USE_LOCK})`);
}

/** Keeps our other processes out until the transaction ends. False if one is connected. */
export async function claimAlone(client: pg.ClientBase): Promise<boolean> {
  const deadline = performance.now() + LINGERING_MS;
  // Waiting in the lock's queue would hold up a running server's new connections.
  for (;;) {
    const { rows } = await client.query<{ isAlone: boolean }>(
      `SELECT pg_try_advisory_xact_lock(${IN_USE_LOCK}) AS "isAlone"`,
    );
    if (rows[0]?.isAlone) return true;
    if (performance.now() > deadline) return false;
    await delay(RETRY_MS);
  }
}

/** An SQL condition: another process of ours is connected to this database. */
export const OTHERS_ARE_PRESENT = `EXISTS (
  SELECT FROM pg_locks
  WHERE locktype = 'advisory' AND classid = 0 AND objid = ${IN_USE_LOCK} AND pid <> pg_backend_pid()
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
)`;

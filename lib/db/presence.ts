import type pg from 'pg';

/**
 * Each of our connections to a PostgreSQL server shares this advisory lock. A restore takes it for
 * itself, so it cannot start under a running server, and a server that starts waits for it.
 */
export const IN_USE_LOCK = 72707370;

export async function announcePresence(client: pg.ClientBase): Promise<void> {
  await client.query(`SELECT pg_advisory_lock_shared(${IN_USE_LOCK})`);
}

/** An SQL condition: another process of ours is connected to this database. */
export const OTHERS_ARE_PRESENT = `EXISTS (
  SELECT FROM pg_locks
  WHERE locktype = 'advisory' AND classid = 0 AND objid = ${IN_USE_LOCK} AND pid <> pg_backend_pid()
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
)`;

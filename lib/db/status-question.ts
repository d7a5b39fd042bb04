// Only a running server knows the statuses. Another process asks it by way of the database, which
// stores nothing: over the embedded one's socket, or on two of PostgreSQL's notification channels.
import { randomUUID } from 'node:crypto';

import type pg from 'pg';

export const QUESTION_CHANNEL = 'portcullis_status_question';
const ANSWER_CHANNEL = 'portcullis_status_answer';

export interface Trouble {
  count: number;
  /** One for each of the first few reasons, short enough for a notification's 8,000 bytes. */
  examples: string[];
}

/** The statuses of all objects, summed up. */
export interface StatusSummary {
  failed: Trouble;
  /** Those that wait for a chassis or an agent that has stopped. */
  stalled: Trouble;
  /** The panel's banner about OVN, if there is OVN. */
  problem: string | null;
  /** False on a standby, which does not hear what OVN refuses. */
  isComplete: boolean;
}

const summarisers = new WeakMap<pg.Pool, () => Promise<StatusSummary>>();

export function offerSummary(pool: pg.Pool, summarise: () => Promise<StatusSummary>): void {
  summarisers.set(pool, summarise);
}

/** Null unless this process is a server on the pool. */
export async function ownSummary(pool: pg.Pool): Promise<StatusSummary | null> {
  return (await summarisers.get(pool)?.()) ?? null;
}

export async function answerQuestion(pool: pg.Pool, id: string): Promise<void> {
  const answer = JSON.stringify({ id, summary: await ownSummary(pool) });
  await pool.query('SELECT pg_notify($1, $2)', [ANSWER_CHANNEL, answer]);
}

/** The leader's answer; once the time is up any server's, or null. */
export async function askServers(pool: pg.Pool, patienceMs: number): Promise<StatusSummary | null> {
  const session = await pool.connect();
  const question = randomUUID();
  let heard: StatusSummary | null = null;
  let timer: NodeJS.Timeout | undefined;
  const answered = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, patienceMs);
    session.on('notification', ({ payload = '' }) => {
      if (!payload.startsWith(`{"id":"${question}"`) || heard?.isComplete) return;
      heard = (JSON.parse(payload) as { summary: StatusSummary | null }).summary ?? heard;
      if (heard?.isComplete) resolve();
    });
  });
  try {
    await session.query(`LISTEN ${ANSWER_CHANNEL}`);
    await session.query('SELECT pg_notify($1, $2)', [QUESTION_CHANNEL, question]);
    await answered;
    return heard;
  } finally {
    clearTimeout(timer);
    session.release(true);
  }
}

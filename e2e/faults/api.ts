import { setTimeout as delay } from 'node:timers/promises';

import type { Client, Reply } from '../support/client';
import type { Journal } from './journal';
import type { Stage } from './stage';
import type { Write } from './writes';

/** Several times what the server takes to give up on a silent database. */
const ANSWER_MS = 25_000;

export type Api = ReturnType<typeof watchedApi>;

/** Every call must succeed, or get a 503 that names the database, unless the server was killed. */
export function watchedApi(client: Client, stage: Stage, journal: Journal) {
  /** Gives nothing when the outcome is unknown. */
  async function call(...request: Write['request']): Promise<Reply | undefined> {
    const [method, path] = request;
    const reply = await Promise.race([
      client.call(...request).catch(() => undefined),
      delay(ANSWER_MS, 'late' as const, { ref: false }),
    ]);
    const fail = (what: string) => journal.fail('A bad answer', `${method} ${path} got ${what}`);
    if (reply === 'late') return fail(`none within ${ANSWER_MS} ms`);
    if (!reply || reply.status < 300) return reply;
    const message = reply.body.NeutronError?.message;
    if (reply.status !== 503 || !/database/.test(message)) fail(`${reply.status}: ${message}`);
    journal.count('answers of 503');
  }

  async function get(path: string) {
    const reply = await call('GET', path);
    if (reply) return reply.body;
    throw new Error(stage.isServerUp() ? 'The database is away.' : 'The server is down.');
  }
  return { call, get };
}

import { EventEmitter, once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';

import pg from 'pg';

import type { Random } from '../differential/random';
import type { Scene } from './scene';
import type { Policy } from './policy';
import { drawWrite, noteIds, readPolicy } from './writes';

export type Writer = ReturnType<typeof createWriter>;

/** Writes one at a time, so that the policies have one order. */
export function createWriter({ stage, api, ids, oracle, journal }: Scene, random: Random) {
  const events = new EventEmitter();

  async function write() {
    const before = oracle.stored;
    const { summary, request, after } = drawWrite(before, random, ids);
    journal.note(summary);
    oracle.beginWrite(after);
    events.emit('sending');
    const reply = await api.call(...request);
    if (reply) {
      noteIds(ids, reply.body);
      journal.count('writes acknowledged');
      return oracle.endWrite(true);
    }
    const wasStored = (await checkStored(before, after)) === after;
    journal.note(`that write was not acknowledged, and is ${wasStored ? 'stored' : 'absent'}`);
    journal.count(`writes unacknowledged and ${wasStored ? 'stored' : 'absent'}`);
    oracle.endWrite(wasStored);
  }

  /** Gives the candidate that the API lists, whole. */
  async function checkStored(...candidates: Policy[]) {
    const found = await journal.until('The API did not come back', async () => {
      // A commit that was held up on its way must land or fail before the reading counts.
      await api.get('/v2.0/networks');
      await requireNoOpenWrite(stage.databaseUrl);
      return readPolicy(api.get, ids);
    });
    return (
      candidates.find((candidate) => isDeepStrictEqual(candidate, found)) ??
      journal.fail(
        'A write is missing or half stored',
        `found ${JSON.stringify(found)}\nexpected ${candidates.map((c) => JSON.stringify(c)).join('\nor ')}`,
      )
    );
  }

  return {
    write,
    checkStored: () => checkStored(oracle.stored),
    nextWrite: () => once(events, 'sending', { signal: journal.signal }),
    /** Bursts make changes overlap, and pauses let statuses reach "enforced". */
    start: () =>
      journal.repeat(async () => {
        await journal.pause(random.pick([1, 1, 30, 150, 400]));
        await write();
      }),
  };
}

async function requireNoOpenWrite(databaseUrl: string) {
  const client = new pg.Client(databaseUrl);
  client.on('error', () => {});
  await client.connect();
  const { rowCount } = await client
    .query('SELECT FROM pg_stat_activity WHERE backend_xid IS NOT NULL')
    .finally(() => client.end());
  if (rowCount) throw new Error('A transaction that has written is still open.');
}

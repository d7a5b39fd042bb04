import { afterEach, expect, test, vi } from 'vitest';

import { OutageLog } from './outage-log';

vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));

const lost = new Error('Connection terminated unexpectedly');

afterEach(() => vi.restoreAllMocks());

/** The database answers from the probe after this many. */
function logWhere(probesFailed: number) {
  const messages: string[] = [];
  vi.spyOn(process.stderr, 'write').mockImplementation(
    (line) => messages.push(JSON.parse(String(line)).msg) > 0,
  );
  const outages = new OutageLog('info');
  const log = outages.log.child({ request_id: 'any' });
  let probes = 0;
  outages.watch(async () => {
    if (++probes > probesFailed) return true;
    if (probes > 1) log.error({ err: lost }, 'A timer failed');
    if (probes === 2) log.error({ err: new Error('No such table') }, 'Something else failed');
    return false;
  });
  return { log, messages };
}

test('an outage gets a line at each end and a rare reminder, and hides no other failure', async () => {
  const { log, messages } = logWhere(400);
  log.error({ err: lost }, 'A call failed');
  await expect
    .poll(() => messages)
    .toEqual([
      'The database cannot be reached. The switches keep their rules',
      'Something else failed',
      'The database still cannot be reached',
      'The database can be reached again',
    ]);
});

test('connections that are lost while the database answers are logged as they are', async () => {
  const { log, messages } = logWhere(0);
  log.error({ err: lost }, 'A call failed');
  log.warn({ err: lost }, 'A timer failed');
  await expect.poll(() => messages).toEqual(['A call failed', 'A timer failed']);
});

// Another project's client. It is a process of its own, so a busy server does not stop its clock.
import { setTimeout as delay } from 'node:timers/promises';

import { Client, range } from '@/e2e/support/client';

import { timed } from '../support/measure';

/** The milliseconds of each call since the last time that the parent asked. */
export interface Latencies {
  reads: number[];
  writes: number[];
}

/** Short enough to land in any stall that matters, long enough to leave the cores to the server. */
const PAUSE_MS = 10;

const client = new Client(process.env.BYSTANDER_URL ?? '', process.env.BYSTANDER_TOKEN);
const { id } = await client.create('security_group');
let latencies: Latencies = { reads: [], writes: [] };
let isAsked = false;
process.on('message', () => (isAsked = true));

while (process.connected) {
  let ruleId = '';
  latencies.writes.push(
    await timed(async () => (ruleId = (await client.addRule(id, range(22))).id)),
  );
  latencies.reads.push(await timed(() => client.show('security_group', id)));
  latencies.writes.push(await timed(() => client.delete('security_group_rule', ruleId)));
  await delay(PAUSE_MS);
  if (!isAsked) continue;
  process.send?.(latencies);
  [latencies, isAsked] = [{ reads: [], writes: [] }, false];
}

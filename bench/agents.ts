import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';

import { connectFleet, enrolFleet, type SimulatedAgent } from '@/e2e/cluster/fleet';
import { startCli, temporaryFolder } from '@/e2e/support/cli';
import { Client, range } from '@/e2e/support/client';
import { startPostgres } from '@/e2e/support/postgres';
import { PULSE_MS } from '@/lib/formats/agent-protocol';

import { memoryOf } from './api/memory';
import { type Benchmark, type Figure, milliseconds } from './support/benchmark';
import { median, medianTimes } from './support/measure';
import { untilStatus } from './support/status';

const AGENTS = 200;
const INTERFACES_EACH = 5;
const RECONNECTS = 3;
const IDLE_MS = 2 * PULSE_MS;
/** Linux counts a process's time in hundredths of a second. */
const TICK_MS = 10;

export const agents: Benchmark = {
  title: `${AGENTS} simulated agents with ${INTERFACES_EACH} interfaces each, on one server`,
  async run() {
    const [postgres, folder] = await Promise.all([
      startPostgres({ durable: true }),
      temporaryFolder(),
    ]);
    try {
      const DATABASE_URL = await postgres.createDatabase();
      const { url, pid, stop } = await startCli(['serve', '--data', folder.dir], { DATABASE_URL });
      return await measure(url, pid).finally(stop);
    } finally {
      await Promise.all([postgres.stop(), folder.remove()]);
    }
  },
};

async function measure(url: string, pid: number): Promise<Figure[]> {
  const admin = await Client.signIn(url, 'admin', 'admin');
  const fleet = await enrolFleet(admin, AGENTS, INTERFACES_EACH);
  const memoryAlone = await memoryOf(pid);

  let connected: SimulatedAgent[] = [];
  const reconnects: number[] = [];
  for (let round = 0; round < RECONNECTS; round++) {
    for (const agent of connected) agent.stop();
    await untilStatus(admin, fleet.everywhere, ({ lagging }) => lagging.length === AGENTS);
    const start = performance.now();
    connected = await connectFleet(url, fleet);
    await untilStatus(admin, fleet.everywhere, ({ confirmed }) => confirmed.length === AGENTS);
    reconnects.push(performance.now() - start);
  }

  let port = 1000;
  const cpuForAll: number[] = [];
  const change = async (groupId: string): Promise<void> => {
    await admin.addRule(groupId, range((port += 2)));
    await untilStatus(admin, groupId, ({ state }) => state === 'enforced');
  };
  const times = await medianTimes(
    {
      all: async () => cpuForAll.push(await cpuDuring(pid, () => change(fleet.everywhere))),
      one: () => change(fleet.onOneHost),
    },
    { warmUps: 2, runs: 9 },
  );
  const idle = await cpuDuring(pid, () => delay(IDLE_MS));
  const memory = await memoryOf(pid);
  assert.deepEqual(
    connected.flatMap(({ ended }) => ended ?? []),
    [],
  );
  for (const agent of connected) agent.stop();

  return [
    milliseconds('A change for every host, until enforced', times.all),
    milliseconds("  the server's processor time", median(cpuForAll)),
    milliseconds('A change for one host, until enforced', times.one),
    milliseconds('All connecting at once, until enforced', median(reconnects)),
    { label: 'Idle, of one core', value: (100 * idle) / IDLE_MS, unit: '%' },
    { label: 'Server memory before the agents connect', value: memoryAlone, unit: 'MiB' },
    { label: 'Server memory afterwards', value: memory, unit: 'MiB' },
  ];
}

async function cpuDuring(pid: number, task: () => Promise<unknown>): Promise<number> {
  const used = async (): Promise<number> => {
    const fields = (await readFile(`/proc/${pid}/stat`, 'utf8')).replace(/.*\) /, '').split(' ');
    return (Number(fields[11]) + Number(fields[12])) * TICK_MS;
  };
  const before = await used();
  await task();
  return (await used()) - before;
}

import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { connectFleet, enrolFleet, type SimulatedAgent } from '@/e2e/cluster/fleet';
import { Client, range } from '@/e2e/support/client';
import { PULSE_MS } from '@/lib/formats/agent-protocol';
import { memoryOf } from './api/memory';
import { type Benchmark, type Figure, milliseconds } from './support/benchmark';
import { withDurableServer } from './support/durable-server';
import { median, medianTimes } from './support/measure';
import { cpuDuring } from './support/processor';
import { untilStatus } from './support/status';

const AGENTS = 200;
const INTERFACES_EACH = 5;
const RECONNECTS = 3;
const IDLE_MS = 2 * PULSE_MS;

export const agents: Benchmark = {
  title: `${AGENTS} simulated agents with ${INTERFACES_EACH} interfaces each, on one server`,
  run: () => withDurableServer(({ url, pid }) => measure(url, pid)),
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

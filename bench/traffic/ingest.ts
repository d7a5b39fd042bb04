import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { connectFleet, enrolFleet } from '@/e2e/cluster/fleet';
import { Client } from '@/e2e/support/client';
import { Connection } from '@/lib/agent/link/connection';
import { AGENT_PATHS } from '@/lib/formats/agent-protocol';
import type { TrafficBatch, TrafficRecord } from '@/lib/formats/traffic-protocol';
import type { GroupUse } from '@/lib/model/schemas/traffic';
import { sumOf } from '@/lib/policy/sum-of';
import { startBystander } from '../stalls/start-bystander';
import { type Benchmark, type Figure, milliseconds } from '../support/benchmark';
import { withDurableServer } from '../support/durable-server';
import { median, timed } from '../support/measure';
import { seededRandom, times } from '../support/seed';
import { untilStatus } from '../support/status';

const AGENTS = 200;
const INTERFACES_EACH = 5;
/** Each agent sends a batch a second, so a little over 10,000 records are offered. */
const RECORDS_EACH = 11;
const PEERS_EACH = 60;
const SECONDS = 60;

export const ingest: Benchmark = {
  title: `${AGENTS} simulated agents send traffic records to one server, on PostgreSQL`,
  run: () =>
    withDurableServer(async ({ url }) => measure(await Client.signIn(url, 'admin', 'admin'))),
};

async function measure(admin: Client): Promise<Figure[]> {
  const fleet = await enrolFleet(admin, AGENTS, INTERFACES_EACH);
  const agents = await connectFleet(admin.url, fleet);
  await untilStatus(admin, fleet.everywhere, ({ confirmed }) => confirmed.length === AGENTS);
  const bystander = await startBystander(admin);
  const waits: number[] = [];

  try {
    await bystander.collect();
    const start = performance.now();
    await Promise.all(
      fleet.hosts.map(async ({ token }, at) => {
        const connection = new Connection(admin.url, token);
        const nextBatch = batches([...(agents[at]?.objects.keys() ?? [])], at + 1);
        for (let second = 0; second < SECONDS; second++) {
          await delay(Math.max(0, start + (second + at / AGENTS) * 1000 - performance.now()));
          waits.push(await timed(() => connection.post(AGENT_PATHS.traffic, nextBatch())));
        }
      }),
    );
    const seconds = (performance.now() - start) / 1000;
    const { reads, writes } = await bystander.collect();

    const { rules } = await admin.ok('GET', `/api/v1/security-groups/${fleet.everywhere}/use`);
    const stored = sumOf(rules as GroupUse['rules'], ({ connections }) => connections);
    assert.equal(stored, AGENTS * INTERFACES_EACH * RECORDS_EACH * SECONDS);
    return [
      { label: 'Records stored', value: stored / seconds, unit: '/s', least: 10_000 },
      milliseconds('A batch, until it is committed', median(waits)),
      milliseconds("Another project's requests, median", median([...reads, ...writes])),
      milliseconds('  worst', Math.max(...reads, ...writes), 1000),
    ];
  } finally {
    await bystander.stop();
    for (const agent of agents) agent.stop();
  }
}

function batches(ids: string[], seed: number): () => TrafficBatch {
  const random = seededRandom(seed);
  let sequence = 0;
  return () => {
    const now = Date.now();
    const recordsFrom = (peer: number): TrafficRecord[] =>
      times(RECORDS_EACH, (at) => {
        const port = [22, 80, 443][random(3)] ?? 0;
        const remote = `192.0.2.${(peer + at) % PEERS_EACH}`;
        const seen = { isDropped: false, isAnswered: true, connections: 1, first: now, last: now };
        return {
          shape: 'single',
          direction: 'ingress',
          protocol: 6,
          remote,
          places: [port, port],
          ...seen,
        };
      });
    const ports = ids.map((id) => ({
      id,
      sees: 'all' as const,
      records: recordsFrom(random(PEERS_EACH)),
    }));
    return { run: 'bench', sequence: ++sequence, from: now - 1000, to: now, sentAt: now, ports };
  };
}

import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '@/e2e/support/client';
import { startPostgres } from '@/e2e/support/postgres';
import { ovnOf, startTestServer, type TestServer } from '@/e2e/support/server';
import { startLab } from '@/lib/lab';
import { QUOTA_RESOURCES, UNLIMITED } from '@/lib/resources/common/quotas';
import { type Benchmark, type Figure, milliseconds } from '../support/benchmark';
import { median, timed } from '../support/measure';
import { startBystander } from './start-bystander';
import { WORK } from './work';

const WORST_MS = 1000;
const IDLE_MS = 5000;

export const stalls: Benchmark = {
  title: "another project's reads and writes during large work, on PostgreSQL with OVN",
  async run() {
    const [lab, postgres] = await Promise.all([startLab(), startPostgres({ durable: true })]);
    try {
      await lab.stopDaemon('controller');
      await lab.stopDaemon('vswitchd');
      const databaseUrl = await postgres.createDatabase();
      const ovn = { ...ovnOf(lab), southbound: undefined };
      const server = await startTestServer({ databaseUrl, ovn });
      return await measure(server).finally(server.stop);
    } finally {
      await Promise.all([lab.stop(), postgres.stop()]);
    }
  },
};

async function measure(server: TestServer): Promise<Figure[]> {
  const { collect, stop } = await startBystander(server.admin);
  const during = async (label: string, work: () => Promise<unknown>): Promise<Figure[]> => {
    await collect();
    const took = await timed(work);
    const latencies = Object.entries<number[]>({ ...(await collect()) });
    return [
      { label, value: took / 1000, unit: 's' },
      ...latencies.flatMap(([kind, times]) => [
        milliseconds(`  ${kind}, median`, median(times)),
        milliseconds(`  ${kind}, worst`, Math.max(...times), WORST_MS),
      ]),
    ];
  };

  try {
    await during('Warming up', () => delay(IDLE_MS));
    const figures = await during('Idle', () => delay(IDLE_MS));
    for (const [label, prepare] of Object.entries(WORK)) {
      figures.push(...(await during(label, await prepare(await addProject(server), server))));
    }
    return figures;
  } finally {
    await stop();
  }
}

async function addProject({ admin }: TestServer): Promise<Client> {
  const client = await admin.addAccount();
  const quota = Object.fromEntries(QUOTA_RESOURCES.map((resource) => [resource, UNLIMITED]));
  await admin.ok('PUT', `/v2.0/quotas/${client.projectId}`, { quota });
  return client;
}

import { setTimeout as delay } from 'node:timers/promises';

import { runCrowd } from '@/e2e/load/crowd';
import { unmatchedInNorthbound } from '@/e2e/load/northbound';
import { startPostgres } from '@/e2e/support/postgres';

import { type Benchmark, type Figure, milliseconds } from './support/benchmark';
import { withBuiltServer } from './support/built-server';
import { median } from './support/measure';

const CLIENTS = 50;
const SECONDS = 60;
const CATCH_UP_MS = 5000;

export const clients: Benchmark = {
  title: `${CLIENTS} clients that work on the same objects for ${SECONDS} s`,
  async run() {
    const postgres = await startPostgres({ durable: true });
    const onPostgres = measure('PostgreSQL', await postgres.createDatabase());
    return [...(await onPostgres.finally(postgres.stop)), ...(await measure('Embedded database'))];
  },
};

function measure(name: string, databaseUrl?: string): Promise<Figure[]> {
  return withBuiltServer(databaseUrl, async ({ admin, lab }) => {
    let start: number | undefined;
    const elapsed = (): number => performance.now() - (start ??= performance.now());
    const answered = await runCrowd(admin, CLIENTS, () => elapsed() < SECONDS * 1000);
    const took = elapsed();

    let unmatched = await unmatchedInNorthbound(admin, lab);
    while (unmatched.length > 0 && elapsed() < took + CATCH_UP_MS) {
      await delay(100);
      unmatched = await unmatchedInNorthbound(admin, lab);
    }
    const times = answered.map(({ ms }) => ms).sort((a, b) => a - b);
    const failed = answered.filter(({ status }) => status >= 500);
    for (const { method, path, status } of failed) console.error(`${status}: ${method} ${path}`);
    const succeeded = answered.filter(({ status }) => status < 400);
    return [
      { label: `${name}, requests`, value: (1000 * times.length) / took, unit: '/s' },
      { label: '  that succeeded', value: (100 * succeeded.length) / times.length, unit: '%' },
      milliseconds('  median', median(times)),
      milliseconds('  99th percentile', times[Math.floor(0.99 * times.length)] ?? NaN),
      { label: '  answered with 5xx', value: failed.length, unit: '', target: 0 },
      { label: '  objects that differ in OVN', value: unmatched.length, unit: '', target: 0 },
    ];
  });
}

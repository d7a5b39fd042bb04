import { startPostgres } from '@/e2e/support/postgres';

import type { Figure } from '../support/benchmark';
import type { Shape } from './seed';
import { Site } from './site';

export type Pair = [usual: Site, large: Site];

export async function withSites(
  shapes: Shape[],
  measure: (sites: Pair) => Promise<Figure[]>,
): Promise<Figure[]> {
  const postgres = await startPostgres({ durable: true });
  const started: Site[] = [];
  try {
    for (const shape of shapes) {
      started.push(await Site.seed(await postgres.createDatabase(), shape));
    }
    return await measure(started as Pair);
  } finally {
    for (const site of started) await site.close();
    await postgres.stop();
  }
}

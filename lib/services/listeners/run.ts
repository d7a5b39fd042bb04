import { guardAdopted } from '../adoption/guard';
import { guardManaged } from '../clusters/guard';
import { repairClusters } from '../clusters/repair';
import type { Change, Write } from '../context';
import { together } from '../together';
import { keepBindingsEnforced } from './bindings';
import { countCombinations } from './combinations';
import { type FeaturesInUse, findFeaturesInUse } from './features';
import { keepWithinHostCapacity } from './host-capacity';

/** These run for a preview too, since they may refuse a change, or announce more. */
export async function runListeners(
  write: Write,
  changes: readonly Change[],
): Promise<FeaturesInUse> {
  const announced = changes.length;
  let inUse = await takeStock(write, changes, changes);
  if (inUse.clusters) {
    await guardManaged(write, changes);
    await repairClusters(write, changes);
    const repairs = changes.slice(announced);
    if (repairs.length > 0) inUse = await takeStock(write, changes, repairs);
  }
  await together([
    inUse.adoptions && guardAdopted(write, changes),
    inUse.bindings && keepBindingsEnforced(write, changes),
  ]);
  if (inUse.hosts) await keepWithinHostCapacity(write, changes);
  return inUse;
}

async function takeStock(
  write: Write,
  changes: readonly Change[],
  uncounted: readonly Change[],
): Promise<FeaturesInUse> {
  const [inUse] = await together([
    findFeaturesInUse(write, changes),
    countCombinations(write, uncounted),
  ]);
  return inUse;
}

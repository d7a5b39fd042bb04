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
  let inUse = await findFeaturesInUse(write, changes);
  if (inUse.clusters) {
    const announced = changes.length;
    await guardManaged(write, changes);
    await repairClusters(write, changes);
    if (changes.length > announced) inUse = await findFeaturesInUse(write, changes);
  }
  await together([
    inUse.adoptions && guardAdopted(write, changes),
    inUse.bindings && keepBindingsEnforced(write, changes),
    countCombinations(write, changes),
  ]);
  if (inUse.hosts) await keepWithinHostCapacity(write, changes);
  return inUse;
}

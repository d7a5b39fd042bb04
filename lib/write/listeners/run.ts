import type { Change } from '@/lib/model/change';
import type { Write } from '@/lib/model/context';
import type { FlowCost } from '@/lib/model/schemas/impact';
import { reachOf, type WriteReach } from '@/lib/model/write-reach';
import { guardAdopted } from '@/lib/resources/adoption/guard';
import { guardManaged } from '@/lib/resources/clusters/guard';
import { repairClusters } from '@/lib/resources/clusters/repair';
import { guardQuarantined } from '@/lib/resources/interfaces/quarantine';
import { checkPolicyList } from '@/lib/resources/operator-policies/checks';
import { guardOperatorPolicies } from '@/lib/resources/operator-policies/guard';
import { keepWithinFlowBudget } from '@/lib/resources/quotas/flow-budget';

import { keepBindingsEnforced } from './bindings';
import { countCombinations } from './combinations';
import { type FeaturesInUse, findFeaturesInUse } from './features';
import { keepWithinHostCapacity } from './host-capacity';

export type Heard = FeaturesInUse & { reach: WriteReach; flows?: FlowCost };

/** These run for a preview too, since they may refuse a change, or announce more. */
export async function runListeners(write: Write, changes: readonly Change[]): Promise<Heard> {
  const announced = changes.length;
  await guardQuarantined(write, changes);
  await countCombinations(write, changes);
  let inUse = await findFeaturesInUse(write, changes);
  if (inUse.clusters) {
    await guardManaged(write, changes);
    await repairClusters(write, changes);
    const repairs = changes.slice(announced);
    await countCombinations(write, repairs);
    if (repairs.length > 0) inUse = await findFeaturesInUse(write, changes);
  }
  if (inUse.operatorPolicies) {
    await checkPolicyList(write, changes);
    await guardOperatorPolicies(write, changes);
  }
  if (inUse.adoptions) await guardAdopted(write, changes);
  if (inUse.bindings) await keepBindingsEnforced(write, changes);
  const reach = await reachOf(write.db, changes);
  if (inUse.hosts) await keepWithinHostCapacity(write, changes, reach);
  return { ...inUse, reach, flows: await keepWithinFlowBudget(write, changes, reach) };
}

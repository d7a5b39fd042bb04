import { SWITCH_LIST_LOCK } from '../binding/locks';
import type { Change, Write } from '../context';
import { together } from '../together';
import { keysOf } from './outbox';

/** Whether the installation has any object of each kind that a listener guards. */
export type FeaturesInUse = Record<
  'adoptions' | 'bindings' | 'clusters' | 'guardrails' | 'hosts',
  boolean
>;

/** One question in place of one from each listener. Call after the write, which may make the first. */
export async function findFeaturesInUse(
  write: Write,
  changes: readonly Change[],
): Promise<FeaturesInUse> {
  const [, [inUse]] = await together([
    // A rack switch that is being added, and what is bound to it, must not slip past the answer.
    changes.some((change) => keysOf(change).length > 0) && write.pin(SWITCH_LIST_LOCK),
    write.db.sql<FeaturesInUse>`
      SELECT EXISTS (SELECT FROM adoptions) AS adoptions,
        EXISTS (SELECT FROM bindings) OR EXISTS (SELECT FROM rack_switches) AS bindings,
        EXISTS (SELECT FROM clusters) AS clusters,
        EXISTS (SELECT FROM guardrails) AS guardrails,
        EXISTS (SELECT FROM hosts) AS hosts`,
  ]);
  return inUse as FeaturesInUse;
}

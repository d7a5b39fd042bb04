import type { SqlBool } from 'kysely';

import { kysely, type Tables } from '@/lib/db/query';
import { type Change, keysOf } from '@/lib/model/change';
import type { Write } from '@/lib/model/context';
import { SWITCH_LIST_LOCK } from '@/lib/resources/binding/locks';

/** Whether the installation has any object of each kind that a listener guards. */
export type FeaturesInUse = Record<
  'adoptions' | 'bindings' | 'clusters' | 'guardrails' | 'hosts' | 'operatorPolicies',
  SqlBool
>;

/** One question in place of one from each listener. Call after the write, which may make the first. */
export async function findFeaturesInUse(
  write: Write,
  changes: readonly Change[],
): Promise<FeaturesInUse> {
  // A rack switch or an operator policy that is being added, and what it binds, must not slip past the answer.
  if (changes.some((change) => keysOf(change).length > 0)) await write.pin(SWITCH_LIST_LOCK);
  return kysely(write.db)
    .selectNoFrom((eb) => {
      const hasRows = (table: keyof Tables) => eb.exists(eb.selectFrom(table).selectAll());
      return [
        hasRows('adoptions').as('adoptions'),
        eb.or([hasRows('bindings'), hasRows('rack_switches')]).as('bindings'),
        hasRows('clusters').as('clusters'),
        hasRows('guardrails').as('guardrails'),
        hasRows('hosts').as('hosts'),
        hasRows('operator_policies').as('operatorPolicies'),
      ];
    })
    .executeTakeFirstOrThrow();
}

import type { Actor } from '@/lib/auth/permissions';
import type { Database } from '@/lib/db/database';
import { inTransaction, type Transaction } from '@/lib/db/transaction';
import { guardAdopted } from '@/lib/services/adoption/guard';
import { guardManaged } from '@/lib/services/clusters/guard';
import { repairClusters } from '@/lib/services/clusters/repair';
import type { Change, ChangeListener, Store, Write } from '@/lib/services/context';
import { checkGuardrails, claimGuardrails } from '@/lib/services/guardrails/guard';
import { computeImpact } from '@/lib/services/impact/compute';
import { loadScene, type Scene } from '@/lib/services/impact/scene';
import type { Breach } from '@/lib/services/impact/schema';
import { breachMessages, impactFor, requireReviewed } from '@/lib/services/impact/view';
import { recordActivity } from '@/lib/services/listeners/activity';
import { keepBindingsEnforced } from '@/lib/services/listeners/bindings';
import { countCombinations } from '@/lib/services/listeners/combinations';
import { keepWithinHostCapacity } from '@/lib/services/listeners/host-capacity';
import { queueForCompiling } from '@/lib/services/listeners/outbox';
import { together } from '@/lib/services/together';

/**
 * These run for a preview too, since they may refuse a change or alter what it means. Those of one
 * round do not depend on each other, so their statements share the waits for the database.
 */
const LISTENER_ROUNDS: readonly (readonly ChangeListener[])[] = [
  [guardManaged],
  [repairClusters],
  [guardAdopted, keepBindingsEnforced, countCombinations],
  [keepWithinHostCapacity],
];

/** Carries a preview's findings out of the transaction that it rolls back. */
class RollBack extends Error {
  constructor(
    readonly scene: Scene,
    readonly breaches: Breach[],
  ) {
    super('A preview changes nothing');
  }
}

/** The one write path: a use case, then the listeners, in one transaction. */
export function createStore(
  database: Database,
  shared: Pick<Write, 'limits' | 'activeInterfaces' | 'binder'>,
  afterCommit: () => void,
): Store {
  async function apply<T>(
    transaction: Transaction,
    actor: Actor,
    work: (write: Write) => Promise<T>,
  ): Promise<{ write: Write; outcome: T; changes: Change[]; scene: Scene; breaches: Breach[] }> {
    const changes: Change[] = [];
    const announce = (change: Change): void => void changes.push(change);
    const write: Write = { ...shared, ...transaction, actor, announce };
    const outcome = await work(write);
    for (const round of LISTENER_ROUNDS) {
      await together(round.map((listener) => listener(write, changes)));
    }
    const guardrails = await claimGuardrails(write, changes);
    const scene = await loadScene(write.db, changes);
    const breaches = await checkGuardrails(write, guardrails, changes, scene);
    return { write, outcome, changes, scene, breaches };
  }

  return {
    read: (actor, work) => work({ ...shared, actor, db: database.client }),

    async write(actor, work, { review, undoes, onBreaches } = {}) {
      const result = await inTransaction(database, async (transaction) => {
        const { write, outcome, changes, scene, breaches } = await apply(transaction, actor, work);
        if (changes.length === 0) return { outcome, breaches };
        const impact = { ...(await computeImpact(scene)), breaches };
        if (review) requireReviewed(impactFor(actor, impact), review);
        await recordActivity(write, changes, { impact, undoes });
        await queueForCompiling(write, changes);
        return { outcome, breaches };
      });
      afterCommit();
      onBreaches?.(breachMessages(actor, result.breaches));
      return result.outcome;
    },

    async preview(actor, work) {
      const { scene, breaches } = await inTransaction(database, async (transaction) => {
        const applied = await apply(transaction, actor, work);
        throw new RollBack(applied.scene, applied.breaches);
      }).catch((error: unknown) => {
        if (error instanceof RollBack) return error;
        throw error;
      });
      // No lock is held any longer.
      return { scene, impact: impactFor(actor, { ...(await computeImpact(scene)), breaches }) };
    },
  };
}

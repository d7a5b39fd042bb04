import { checkGuardrails, claimGuardrails } from '@/lib/analysis/guardrails/guard';
import { deferImpact, deferMaps } from '@/lib/analysis/impact/analyses';
import { computeImpact } from '@/lib/analysis/impact/compute';
import { type ImpactInput, loadImpactInput } from '@/lib/analysis/impact/input';
import {
  breachMessages,
  impactFor,
  refuseUnreviewed,
  requireReviewed,
} from '@/lib/analysis/impact/view';
import { withReplay } from '@/lib/analysis/replay/replay';
import type { Actor } from '@/lib/auth/permissions';
import type { Database } from '@/lib/db/database';
import { inSnapshot, inTransaction, type Transaction } from '@/lib/db/transaction';
import { type Change, keysOf } from '@/lib/model/change';
import type { Write } from '@/lib/model/context';
import { type Analyse, finishRead } from '@/lib/model/deferred';
import { diskFull } from '@/lib/model/outage';
import type { Breach, FlowCost } from '@/lib/model/schemas/impact';
import { reachOf } from '@/lib/model/write-reach';
import { EXPIRY } from '@/lib/resources/rules/expiry';
import { recordActivity } from './listeners/activity';
import { queueKeys } from './listeners/outbox';
import { type Heard, runListeners } from './listeners/run';
import type { Store } from './types';

interface Applied<T> {
  write: Write;
  outcome: T;
  changes: Change[];
}

interface Assessed {
  input: ImpactInput;
  breaches: Breach[];
}

/** Carries a preview's findings out of the transaction that it rolls back. */
class RollBack extends Error {
  constructor(
    readonly input: ImpactInput,
    readonly breaches: Breach[],
    readonly flows: FlowCost | undefined,
  ) {
    super('A preview changes nothing');
  }
}

/** The one write path: a use case, then the listeners, in one transaction. */
export function createStore(
  database: Database,
  shared: Pick<Write, 'limits' | 'activeInterfaces' | 'binder' | 'outranked'>,
  afterCommit: (generation?: number) => void,
  analyse: Analyse = async (_, deferred) => deferred.runHere(),
): Store {
  async function apply<T>(
    transaction: Transaction,
    actor: Actor,
    work: (write: Write) => Promise<T>,
  ): Promise<Applied<T>> {
    const changes: Change[] = [];
    const announce = (change: Change): void => void changes.push(change);
    const write: Write = { ...shared, ...transaction, actor, announce };
    return { write, outcome: await work(write), changes };
  }

  return {
    async read(actor, work) {
      const result = await inSnapshot(database, (db) => work({ ...shared, actor, db }));
      return finishRead(result, actor.projectId, analyse);
    },

    async write(actor, work, { review, undoes, onBreaches } = {}) {
      // The room that is left is for closing what expires.
      if (database.trouble() === 'disk_full' && actor !== EXPIRY) throw diskFull();
      const result = await inTransaction(database, async (transaction) => {
        const { write, outcome, changes } = await apply(transaction, actor, work);
        if (changes.length === 0) return { outcome, breaches: [] };
        const heard = await runListeners(write, changes);
        const { input, breaches } = await assess(write, changes, heard, !!review);
        const impact = { ...(await computeImpact(input, actor)), breaches };
        if (review) {
          const shown = impactFor(actor, impact);
          requireReviewed(review.confirmed ? shown : await withReplay(write, input, shown), review);
        } else if (changes.some(({ kind }) => kind === 'adoption')) {
          refuseUnreviewed(actor, impact);
        }

        await recordActivity(write, changes, { impact, undoes });
        return {
          outcome,
          breaches,
          generation: await queueKeys(write.db, changes.flatMap(keysOf)),
        };
      });
      afterCommit(result.generation);
      onBreaches?.(breachMessages(actor, result.breaches));
      return result.outcome;
    },

    async preview(actor, work) {
      const { input, breaches, flows } = await inTransaction(database, async (transaction) => {
        const { write, changes } = await apply(transaction, actor, work);
        const heard = await runListeners(write, changes);
        const { input, breaches } = await assess(write, changes, heard);
        throw new RollBack(input, breaches, heard.flows);
      }).catch((error: unknown) => {
        if (error instanceof RollBack) return error;
        throw error;
      });
      // No lock is held any longer.
      const full = await analyse(actor.projectId, deferImpact(input, actor));
      const shown = impactFor(actor, { ...full, breaches });
      const impact = await withReplay({ db: database.client, actor }, input, shown);
      const maps = () => analyse(actor.projectId, deferMaps(input, actor));
      return { input, maps, impact: flows ? { ...impact, flows } : impact };
    },
  };
}

async function assess(
  write: Write,
  changes: readonly Change[],
  heard: Heard,
  isReviewed = false,
): Promise<Assessed> {
  const guardrails = heard.guardrails ? await claimGuardrails(write, changes, heard) : [];
  // The listeners or the claim may have waited for another write, which a check must not miss.
  const reach = heard.guardrails || isReviewed ? await reachOf(write.db, changes) : heard.reach;
  const input = await loadImpactInput(write.db, changes, reach, {
    hasPolicies: !!heard.operatorPolicies,
    outranked: write.outranked?.(),
  });
  return { input, breaches: await checkGuardrails(write, guardrails, changes, input) };
}

import type { Change } from '@/lib/model/change';
import type { Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import type { ObjectKind } from '@/lib/model/kinds';
import type { Breach } from '@/lib/model/schemas/impact';
import type { Guardrail } from '@/lib/policy/guardrails/guardrail';

import type { ImpactInput } from '../impact/input';
import { breachMessages } from '../impact/view';
import { loadBoundCohorts } from './bound-cohorts';
import { findBreaches } from './breaches';
import { followRenames, loadGuardrails } from './scope';
import { holdSharedObjects } from './shared-locks';

const BREACHES_NAMED = 3;

const BEARING_KINDS: ReadonlySet<ObjectKind> = new Set([
  'address_group',
  'interface',
  'network',
  'port_group',
  'rule',
  'security_group',
]);

/**
 * Call after the write and before its impact's input is read. While any guardrail refuses, related writes take
 * turns from here to their commit: two that are each harmless could otherwise miss each other.
 */
export async function claimGuardrails(
  write: Write,
  changes: readonly Change[],
): Promise<Guardrail[]> {
  if (!changes.some(({ kind }) => BEARING_KINDS.has(kind))) return [];
  await followRenames(write.db, changes);
  const guardrails = await loadGuardrails(write.db);
  if (!guardrails.some(({ action }) => action === 'refuse')) return guardrails;
  await holdSharedObjects(write, changes);
  // A write that this one waited for may have renamed a shared group.
  return loadGuardrails(write.db);
}

/** Refuses a write that breaks a refusing guardrail, and gives the breaches to warn of. */
export async function checkGuardrails(
  { db, actor }: Write,
  guardrails: readonly Guardrail[],
  changes: readonly Change[],
  input: ImpactInput,
): Promise<Breach[]> {
  if (guardrails.length === 0) return [];
  const bound = await loadBoundCohorts(db, guardrails, changes, input);
  const breaches = bound.flatMap((each) => findBreaches(each, actor.projectId));
  const refusals = breachMessages(
    actor,
    breaches.filter(({ refuses }) => refuses),
  );
  if (refusals.length === 0) return breaches;
  throw new ServiceError('GuardrailViolation', refusals.slice(0, BREACHES_NAMED).join(' '));
}

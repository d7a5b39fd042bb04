import type { SqlBool } from 'kysely';

import { isOperator } from '@/lib/auth/permissions';
import type { Affected } from '@/lib/model/affected-by';
import type { Change } from '@/lib/model/change';
import type { Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import type { ObjectKind } from '@/lib/model/kinds';
import type { Breach } from '@/lib/model/schemas/impact';
import type { Guardrail } from '@/lib/policy/guardrails/guardrail';
import { EXPIRY } from '@/lib/resources/rules/expiry';

import type { ImpactInput } from '../impact/input';
import { changesQuarantine } from '../impact/moved-addresses';
import { breachMessages } from '../impact/view';
import { loadBoundCohorts } from './bound-cohorts';
import { findBreaches } from './breaches';
import { followRenames, loadGuardrails } from './scope';
import { holdSharedObjects } from './shared-locks';

const BREACHES_NAMED = 3;
/** Locked to change what an operator rule names, which every project's check may read. */
const NAMED_BY_POLICIES = 'guardrail check of operator policies';

const BEARING_KINDS: ReadonlySet<ObjectKind> = new Set([
  'address_group',
  'interface',
  'network',
  'operator_policy',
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
  { operatorPolicies, reach }: { operatorPolicies: SqlBool; reach: Affected },
): Promise<Guardrail[]> {
  if (!changes.some(({ kind }) => BEARING_KINDS.has(kind))) return [];
  await followRenames(write.db, changes);
  const guardrails = await loadGuardrails(write.db);
  if (!guardrails.some(({ action }) => action === 'refuse')) return guardrails;
  if (operatorPolicies) await write[reach.policyIds.length > 0 ? 'lock' : 'pin'](NAMED_BY_POLICIES);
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
  // Stand-ins would hide what a concealed group gains when an operator rule over it goes.
  const isExact = isOperator(actor) && input.policies.reached.length > 0;
  const breaches = bound.flatMap((each) => findBreaches(each, actor.projectId, isExact));
  // A rule must end when it says, and a quarantine cannot wait for others to mend their rules.
  if (actor.userId === EXPIRY.userId || changesQuarantine(changes))
    return breaches.map((breach) => ({ ...breach, refuses: false }));
  const refusals = breachMessages(
    actor,
    breaches.filter(({ refuses }) => refuses),
  );
  if (refusals.length === 0) return breaches;
  throw new ServiceError('GuardrailViolation', refusals.slice(0, BREACHES_NAMED).join(' '));
}

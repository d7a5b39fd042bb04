import { type Actor, denialReason, isOperator } from '@/lib/auth/permissions';
import type { Read, Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';

/** Stands in the audit log for what the server does by itself. */
export function systemActor(userName: string): Actor {
  return { userId: 'system', userName, projectId: '', projectName: '', role: 'admin' };
}

export function requireOperator(actor: Actor): void {
  const reason = denialReason(actor, 'identity:manage');
  if (reason) throw new ServiceError('PolicyNotAuthorized', reason);
}

/** Refuses before any look-up, so the answer is the same whether or not the user exists. */
export function requireSelfOrOperator(actor: Actor, userId: string): void {
  if (userId !== actor.userId && !isOperator(actor)) requireOperator(actor);
}

/** A leaked credential must not be able to outlive its own deletion, or lock its owner out. */
export function requirePerson(actor: Actor, does: string): void {
  if (!actor.credentialId) return;
  throw new ServiceError('PolicyNotAuthorized', `An application credential cannot ${does}.`);
}

/** Identity changes are rare, so they take turns, and no check below can race with another. */
export async function lockIdentity(write: Write): Promise<void> {
  await write.lock('identity');
}

export async function beginOperatorChange(write: Write): Promise<void> {
  requireOperator(write.actor);
  await lockIdentity(write);
}

/** Call after the change: the refusal rolls it back. */
export async function requireAnOperatorLeft({ db }: Read): Promise<void> {
  const remaining = await db.roleAssignment.findFirst({
    where: { role: 'admin', user: { enabled: true }, project: { enabled: true } },
  });
  if (remaining) return;
  throw new ServiceError(
    'Conflict',
    'This would leave no enabled operator. Give another user the admin role first.',
  );
}

import { isDeepStrictEqual } from 'node:util';

import { isOperator } from '@/lib/auth/permissions';
import { authorize } from '@/lib/model/access';
import { announceUpdate } from '@/lib/model/announce';
import type { ChangeListener, Target, Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { quarantineInput } from '@/lib/model/schemas/quarantine';
import { nextRevision } from '@/lib/model/schemas/standard';
import { validate } from '@/lib/model/validate';

import { openInterface } from './borrowed';
import { getInterface } from './read';

/** Nothing else of the interface changes, so lifting it restores what was there. Calling again changes its terms. */
export async function quarantineInterface(
  write: Write,
  target: Target,
  input: unknown,
): Promise<Interface> {
  const before = await open(write, target);
  const { reason, allow } = validate(quarantineInput, input);
  const held = before.quarantine;
  if (held && isDeepStrictEqual(held, { ...held, reason, allow })) return before;
  const terms = { quarantine_reason: reason, quarantine_allow: allow };
  return revise(write, before, held ? terms : { ...terms, quarantined_at: new Date() });
}

export async function liftQuarantine(write: Write, target: Target): Promise<Interface> {
  const before = await open(write, target);
  if (!before.quarantine) return before;
  return revise(write, before, {
    quarantined_at: null,
    quarantine_reason: '',
    quarantine_allow: [],
  });
}

/** Keeps members from changing or deleting an interface in quarantine, by any way of writing. */
export const guardQuarantined: ChangeListener = async (write, changes) => {
  if (isOperator(write.actor)) return;
  for (const change of changes) {
    const port =
      change.kind === 'interface'
        ? change.before
        : change.kind === 'instance'
          ? await getInterface(write, change.id)
          : undefined;
    if (port) refuseIfQuarantined(write, port);
  }
};

/** Call this where another refusal would come before the listener's. */
export function refuseIfQuarantined({ actor }: Write, { id, name, quarantine }: Interface): void {
  if (!quarantine || isOperator(actor)) return;
  const message = `Interface ${name || id} is in quarantine, so only an operator can change or delete it. The reason: ${quarantine.reason}`;
  throw new ServiceError('PolicyNotAuthorized', message);
}

async function open(write: Write, target: Target): Promise<Interface> {
  authorize(write, 'policies:manage');
  return (await openInterface(write, target)).before;
}

async function revise(
  write: Write,
  before: Interface,
  columns: { quarantined_at?: Date | null; quarantine_reason: string; quarantine_allow: string[] },
): Promise<Interface> {
  const data = { ...columns, ...nextRevision() };
  await write.db.interface.updateMany({ where: { id: before.id }, data });
  return announceUpdate(write, 'interface', before, await getInterface(write, before.id));
}

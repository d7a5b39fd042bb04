import { hashPassword } from '@/lib/auth/passwords';
import type { Actor } from '@/lib/auth/permissions';
import { fieldError, isServiceError, type ServiceError } from '@/lib/model/errors';
import { validate } from '@/lib/model/validate';

import { checkPassword } from './accounts';
import type { SignInContext } from './context';
import { endSignIns } from './end-sign-ins';
import { lockIdentity, requirePerson } from './guards';
import { passwordChange } from './schemas';
import { getUser } from './users';

/** A wrong current password counts as a failed sign-in, or a stolen session could guess freely. */
export async function changeOwnPassword(
  context: SignInContext,
  actor: Actor,
  input: unknown,
  address: string,
): Promise<void> {
  requirePerson(actor, "change its owner's password");
  const { original_password, password } = validate(passwordChange, input);
  const id = actor.userId;
  const account = await checkPassword(context, { id, password: original_password }, address).catch(
    (error: unknown) => {
      throw isServiceError(error) && error.code === 'Unauthorized' ? wrongPassword() : error;
    },
  );
  const password_hash = await hashPassword(password);

  await context.write(actor, async (write) => {
    await lockIdentity(write);
    const before = await getUser(write, id);
    // An operator's reset in the meantime wins.
    const { count } = await write.db.user.updateMany({
      where: { id, password_hash: account.password_hash },
      data: { password_hash },
    });
    if (count === 0) throw wrongPassword();
    await endSignIns(write, id, actor.sessionId);
    const after = { ...before, password_changed: true };
    write.announce({ kind: 'user', id, projectId: null, before, after });
  });
}

function wrongPassword(): ServiceError {
  return fieldError('Unauthorized', 'original_password', 'The current password is wrong.');
}

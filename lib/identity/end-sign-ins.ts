import type { Write } from '@/lib/model/context';

/** Ends every token and session of the user, but for the session named. */
export async function endSignIns(
  { db }: Write,
  userId: string,
  sparedSessionId?: string,
): Promise<void> {
  const { sign_in_epoch } = await db.user.update({
    where: { id: userId },
    data: { sign_in_epoch: { increment: 1 } },
  });
  if (sparedSessionId) {
    await db.browserSession.updateMany({
      where: { id: sparedSessionId, user_id: userId, user: { enabled: true } },
      data: { sign_in_epoch },
    });
  }
  const ended = { user_id: userId, sign_in_epoch: { lt: sign_in_epoch } };
  await db.browserSession.deleteMany({ where: ended });
  await db.token.deleteMany({ where: ended });
}

/**
 * Call after roles were removed or their project disabled. What they admitted is refused from then
 * on anyway, but a later role must not wake it.
 */
export async function endSignInsWithoutRole(write: Write, userIds: string[]): Promise<void> {
  const { db } = write;
  for (const user_id of new Set(userIds)) {
    const held = await db.roleAssignment.findMany({
      where: { user_id, project: { enabled: true } },
    });
    if (held.length === 0) await endSignIns(write, user_id);
    else if (!held.some(({ role }) => role === 'admin')) {
      const project_id = { not: null, notIn: held.map((each) => each.project_id) };
      await db.token.deleteMany({ where: { user_id, project_id } });
    }
  }
}

import { newSecret } from '@/lib/auth/secrets';
import type { Db } from '@/lib/db/database';

/** Kept in the database, so that sessions outlive a restart and work on every server. */
export async function cookieKey(db: Db): Promise<string> {
  const stored = await db.cookieKey.findFirst();
  if (stored) return stored.secret;
  await db.cookieKey.createMany({ data: [{ id: 1, secret: newSecret() }], skipDuplicates: true });
  return (await db.cookieKey.findFirstOrThrow()).secret;
}

import { getToken } from 'next-auth/jwt';

import { digest } from '@/lib/auth/secrets';
import type { Runtime } from '@/lib/runtime';

import { cookieKey } from './cookie-key';

export interface CookieJar {
  /** What the cookies are sealed with. */
  key: string;
  secure: boolean;
  nameOf(purpose: string): string;
}

/** Browsers ignore the port when sending cookies, so each installation has names of its own. */
export async function cookieJar({ db, settings }: Runtime): Promise<CookieJar> {
  const key = await cookieKey(db);
  const secure = settings.publicUrl?.startsWith('https:') ?? false;
  const prefix = `${secure ? '__Host-' : ''}portcullis-${digest(key).slice(0, 8)}`;
  return { key, secure, nameOf: (purpose) => `${prefix}.${purpose}` };
}

/** Opens next-auth's cookie, which holds nothing but the secret of a session row. */
export async function sessionSecretFrom(
  runtime: Runtime,
  cookie: string | null,
): Promise<string | undefined> {
  if (!cookie) return undefined;
  const jar = await cookieJar(runtime);
  const token = await getToken({
    req: { headers: { cookie } },
    secret: jar.key,
    cookieName: jar.nameOf('session'),
  });
  return typeof token?.secret === 'string' ? token.secret : undefined;
}

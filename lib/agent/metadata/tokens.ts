import { createHmac, timingSafeEqual } from 'node:crypto';

/** A token is its expiry and a signature over that and the VM, so nothing is kept for it. */
export function mintToken(key: string, identity: string, expiresAt: number): string {
  const signature = createHmac('sha256', key).update(`${expiresAt} ${identity}`);
  return `${expiresAt}.${signature.digest('base64url')}`;
}

export function isTokenGood(key: string, identity: string, token: string, now: number): boolean {
  const expiresAt = Number.parseInt(token, 10);
  const [given, genuine] = [Buffer.from(token), Buffer.from(mintToken(key, identity, expiresAt))];
  return given.length === genuine.length && timingSafeEqual(given, genuine) && now < expiresAt;
}

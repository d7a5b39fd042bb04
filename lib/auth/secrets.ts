import { createHash, randomBytes } from 'node:crypto';

/** Hex, because a secret that starts with a dash reads as a flag on a command line. */
export function newSecret(bytes = 32): string {
  return randomBytes(bytes).toString('hex');
}

/** For secrets from `newSecret`, which are too long to guess. Chosen ones need `hashPassword`. */
export function digest(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

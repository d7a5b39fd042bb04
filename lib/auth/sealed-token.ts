import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** The secret is a setting, so neither the database nor a backup holds what opens a token. */
export interface Seal {
  secret: string;
  /** A token that is moved to another owner's row does not open. */
  owner: string;
}

export function sealToken(token: string, seal: Seal): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, keyOf(seal), nonce);
  const text = Buffer.concat([cipher.update(token), cipher.final()]);
  return Buffer.concat([nonce, text, cipher.getAuthTag()]).toString('base64');
}

/** Undefined if it was sealed otherwise, or is damaged. */
export function openToken(sealed: string, seal: Seal): string | undefined {
  const bytes = Buffer.from(sealed, 'base64');
  try {
    const nonce = bytes.subarray(0, NONCE_BYTES);
    const decipher = createDecipheriv(CIPHER, keyOf(seal), nonce, { authTagLength: TAG_BYTES });
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    const text = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES));
    return Buffer.concat([text, decipher.final()]).toString();
  } catch {
    return undefined;
  }
}

function keyOf({ secret, owner }: Seal): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, owner, 'portcullis refresh token', 32));
}

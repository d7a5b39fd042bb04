import { randomBytes } from 'node:crypto';

import type { Settings } from '@/lib/model/settings';

const YEAR_SECONDS = 365 * 24 * 60 * 60;

/** For every reply. A page replaces the policy with its own. */
export function commonHeaders({ publicUrl }: Settings): [name: string, value: string][] {
  return Object.entries({
    'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
    // With no-referrer, a form's Origin would be null, and Next would refuse it.
    'referrer-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
    ...(publicUrl?.startsWith('https:') && {
      'strict-transport-security': `max-age=${YEAR_SECONDS}`,
    }),
  });
}

/** A page runs only the scripts that carry this reply's nonce, and those that they load. */
export function pagePolicy({ oidc }: Settings, dev: boolean): { nonce: string; policy: string } {
  const nonce = randomBytes(16).toString('base64');
  const policy = [
    "default-src 'self'",
    // In development React rebuilds the server's stack traces with eval.
    `script-src 'nonce-${nonce}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ''}`,
    // The maps are drawn with style attributes, which cannot carry a nonce.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
    // This also governs where a form's answer may redirect.
    `form-action 'self'${oidc ? ` ${new URL(oidc.issuer).origin}` : ''}`,
  ].join('; ');
  return { nonce, policy };
}

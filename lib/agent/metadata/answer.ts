import type { IncomingMessage } from 'node:http';

import type { MetadataSettings } from '../state/schema';
import type { Caller } from './callers';
import { isTokenGood, mintToken } from './tokens';
import { readTree } from './tree';

const TOKEN_HEADER = 'x-aws-ec2-metadata-token';
const TTL_HEADER = 'x-aws-ec2-metadata-token-ttl-seconds';
const LONGEST_TTL = 21_600;

export interface Reply {
  status: number;
  body: string | Buffer;
  headers?: Record<string, string>;
}

export interface Context extends Omit<MetadataSettings, 'listeners'> {
  caller: Caller | undefined;
  now: number;
}

type Request = Pick<IncomingMessage, 'method' | 'url' | 'headers'>;

/** Judges the caller, the method, the token and the path, in that order. No header names a caller. */
export function answer({ method, url = '', headers }: Request, context: Context): Reply {
  const { caller, tokenKey, requiresTokens, now } = context;
  if (!caller) return { status: 403, body: 'No single enforced pin vouches for this address.' };

  // A client may name the whole URL (RFC 9112, section 3.2.2).
  const path = url
    .replace(/^http:\/\/[^/?]*|\?.*/gi, '')
    .split('/')
    .filter(Boolean);
  if (path.slice(1).join('/') === 'api/token') {
    if (method !== 'PUT') return onlyBy('PUT');
    if (path[0] !== 'latest') return { status: 403, body: 'Tokens come from /latest/api/token.' };
    const ttl = String(headers[TTL_HEADER]);
    const seconds = /^\d+$/.test(ttl) ? Number(ttl) : 0;
    if (seconds < 1 || seconds > LONGEST_TTL) {
      return { status: 400, body: `${TTL_HEADER} must be from 1 to ${LONGEST_TTL}.` };
    }
    const body = mintToken(tokenKey, caller.identity, now + seconds * 1000);
    return { status: 200, body, headers: { [TTL_HEADER]: String(seconds) } };
  }
  if (method !== 'GET' && method !== 'HEAD') return onlyBy('GET, HEAD');

  const token = headers[TOKEN_HEADER];
  if (token === undefined && requiresTokens) return { status: 401, body: 'A token is required.' };
  if (token !== undefined && !isTokenGood(tokenKey, caller.identity, String(token), now)) {
    return { status: 401, body: "The token has expired, or is not this instance's." };
  }
  const body = readTree(caller, path);
  return body === undefined ? { status: 404, body: 'Not found.' } : { status: 200, body };
}

function onlyBy(methods: string): Reply {
  return { status: 405, body: `Use ${methods}.`, headers: { allow: methods } };
}

import type { ServerResponse } from 'node:http';

import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';

export const NO_STORE = 'no-store, no-transform';

/** Writes straight to the socket: a standard Response would pass the text through a web stream. */
export function sendJson(response: ServerResponse, status: number, body: object): Response {
  const bytes = Buffer.from(JSON.stringify(body));
  response.writeHead(status, {
    'content-type': 'application/json',
    'content-length': bytes.length,
    'cache-control': NO_STORE,
  });
  response.end(bytes);
  return RESPONSE_ALREADY_SENT;
}

import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';

import { AGENT_PATHS } from '@/lib/formats/agent-protocol';
import type { RequestNotes, Runtime } from '@/lib/runtime';

import { STATIC_FILES } from './page-routes';

const ID_HEADERS = ['x-request-id', 'x-openstack-request-id'];
const WELL_FORMED_ID = /^[\w.:-]{8,128}$/;

/** These come every few seconds, or by the dozen, and are news only when they fail. */
const ROUTINE = new Set(['/healthz', '/readyz', '/metrics', AGENT_PATHS.report, STATIC_FILES]);

/** nginx's code for a client that left before it was answered. */
const CLIENT_LEFT = 499;

/**
 * Gives the request an id, and a runtime that logs under it. Once it is over it gets a line, which
 * names the route's template and never the URL: a query can hold a sign-in code.
 */
export function traceRequest(
  runtime: Runtime,
  { method = '', headers }: IncomingMessage,
  response: ServerResponse,
  address: string,
): Runtime & { request: RequestNotes } {
  const startedAt = performance.now();
  const request: RequestNotes = { id: idOf(headers), route: 'unmatched' };
  const log = runtime.log.child({ request_id: request.id });
  for (const name of ID_HEADERS) response.setHeader(name, request.id);

  response.once('close', () => {
    const { route, actor } = request;
    const elapsedMs = performance.now() - startedAt;
    const status = response.headersSent ? response.statusCode : CLIENT_LEFT;
    runtime.metrics.countRequest({ method, route, status }, elapsedMs / 1000);
    const level = status >= 500 ? 'warn' : status < 400 && ROUTINE.has(route) ? 'debug' : 'info';
    const duration_ms = Math.round(elapsedMs * 10) / 10;
    const who = { address, user_id: actor?.userId, project_id: actor?.projectId };
    log[level]({ method, route, status, duration_ms, ...who }, 'request');
  });
  return { ...runtime, log, request };
}

function idOf(headers: IncomingHttpHeaders): string {
  const sent = ID_HEADERS.map((name) => String(headers[name] ?? ''));
  return sent.find((id) => WELL_FORMED_ID.test(id)) ?? `req-${randomUUID()}`;
}

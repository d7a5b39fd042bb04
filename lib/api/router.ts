import type { ServerResponse } from 'node:http';

import { type Context, Hono } from 'hono';

import { PROJECT_PARAM } from '@/lib/auth/project-url';
import { isServiceError, ServiceError } from '@/lib/model/errors';
import { outageBehind } from '@/lib/model/outage';
import { noteActor, type Runtime } from '@/lib/runtime';

import { errorReply, internalError } from './error-reply';
import { authenticate } from './identity/authenticate';
import { NO_STORE, sendJson } from './json-reply';
import { readJson } from './read-json';
import type { PublicCall, Route } from './route';

/** What the HTTP server knows of the connection. */
export interface Caller {
  /** This request's own copy. */
  runtime: Runtime;
  origin: string;
  clientAddress: string;
  response: ServerResponse;
}

type Env = { Bindings: Caller };

export type ApiHandler = (request: Request, caller: Caller) => Promise<Response>;

export function createApi(routes: readonly Route[]): ApiHandler {
  const app = new Hono<Env>({ getPath: (request) => canonicalPath(new URL(request.url).pathname) });
  for (const route of routes) {
    // Hono answers HEAD with the GET handler of the same path.
    app.on(route.method, route.path, (context) => serve(route, context));
  }
  for (const path of new Set(routes.map((route) => route.path))) {
    app.all(path, ({ req, env }) => {
      noteRoute(env, path);
      throw new ServiceError('HTTPMethodNotAllowed', `${req.method} is not allowed on this path.`);
    });
  }
  app.notFound(() => {
    throw new ServiceError('HTTPNotFound', 'There is no such path. /api/openapi.json lists them.');
  });
  app.onError((error) => {
    throw error;
  });

  return async (request, caller) => {
    const { runtime } = caller;
    let response: Response;
    try {
      response = await app.fetch(request, caller);
    } catch (error) {
      const path = new URL(request.url).pathname;
      const refusal = isServiceError(error) ? error : outageBehind(error);
      if (!isServiceError(error)) runtime.log.error({ err: error }, 'A call failed');
      response = errorReply(path, refusal ?? internalError(runtime));
    }
    if (!caller.response.headersSent) response.headers.set('cache-control', NO_STORE);
    return response;
  };
}

function noteRoute({ runtime: { request } }: Caller, path: string): void {
  if (request) request.route = path;
}

async function serve(route: Route, { req, env }: Context<Env>): Promise<Response> {
  noteRoute(env, route.path);
  const url = new URL(req.url);
  if (/%00/.test(url.href)) throw new ServiceError('HTTPBadRequest', 'The URL holds a NUL.');
  const call: PublicCall = {
    runtime: env.runtime,
    origin: env.origin,
    clientAddress: env.clientAddress,
    request: req.raw,
    query: url.searchParams,
    param: (name) => req.param(name) ?? '',
    json: () => readJson(req.raw, env.runtime.settings.limits),
  };
  const result = route.isPublic ? await route.handle(call) : await handleSignedIn(route, call);

  if (result instanceof Response) return result;
  const { status } = route;
  return result && status !== 204
    ? sendJson(env.response, status, result)
    : new Response(null, { status });
}

async function handleSignedIn(
  route: Route & { isPublic?: false },
  call: PublicCall,
): Promise<object | void> {
  // Another site cannot set this header: it would need a CORS preflight, and none is ever granted.
  const isFromPanel = !!route.isUpload && call.request.headers.has('x-portcullis-panel');
  const allowCookie = isFromPanel || (route.method === 'GET' && route.path.startsWith('/api/v1/'));
  const actor = await authenticate(call.runtime, call.request, { allowCookie });
  if (!actor) {
    const message = 'This needs a valid token in X-Auth-Token. Get one at POST /v3/auth/tokens.';
    throw new ServiceError('Unauthorized', message);
  }
  noteActor(call.runtime, actor);
  if (actor.sessionId) call.query.delete(PROJECT_PARAM);
  // Ignoring it would carry out a write that the caller only meant to try.
  const unsupported = [...call.query.keys()].find(
    (key) => /^dry.?run$/i.test(key) && !route.query?.[key],
  );
  if (unsupported) {
    const message = `This call does not take ${unsupported}. Writes under /v2.0 take dry_run.`;
    throw new ServiceError('HTTPBadRequest', message);
  }
  return route.handle({ ...call, actor });
}

/** Neutron also takes a trailing slash, a `.json` suffix, and underscores in a collection's name. */
function canonicalPath(path: string): string {
  const trimmed = path.replace(/(?<=.)\/$/, '');
  if (!trimmed.startsWith('/v2.0/')) return trimmed;
  const named = trimmed.replace(/^\/v2\.0\/\w+/, (start) => start.replaceAll('_', '-'));
  return named.includes('/tags/') ? named : named.replace(/\.json$/, '');
}

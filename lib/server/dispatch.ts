import type { IncomingMessage } from 'node:http';

import { getRequestListener } from '@hono/node-server';

import { type Caller, createApi } from '@/lib/api/router';
import { ROUTES } from '@/lib/api/routes';
import type { Settings } from '@/lib/model/settings';
import { type Runtime, withRequestRuntime } from '@/lib/runtime';

import { clientAddress } from './client-address';
import { sendConsoleToLog } from './console-to-log';
import type { RequestListener } from './http';
import { pageNamer } from './page-routes';
import { traceRequest } from './request-log';
import { commonHeaders, pagePolicy } from './security-headers';

const API_PATH = /^\/(v2\.0|v3|api\/v1|api\/openapi\.json|healthz|readyz|metrics)(\/|\?|$)/;

/** The APIs are served without Next, which would cost them most of their speed. */
export function dispatch(shared: Runtime, panel: RequestListener): RequestListener {
  const { settings } = shared;
  const api = createApi(ROUTES);
  const callers = new WeakMap<object, Caller>();
  const serveApi = getRequestListener(
    (request, { incoming }) => api(request, callers.get(incoming) as Caller),
    {
      // Next needs the standard Request and Response.
      overrideGlobalObjects: false,
      // For requests with no Host, such as HAProxy's health checks.
      hostname: 'localhost',
    },
  );
  const headers = commonHeaders(settings);
  const pageOf = pageNamer();
  const dev = process.env.NODE_ENV === 'development';
  if (!dev) sendConsoleToLog();

  return async (request, response) => {
    const address = addressOf(settings, request);
    const runtime = traceRequest(shared, request, response, address);
    for (const [name, value] of headers) response.setHeader(name, value);
    const origin = originOf(settings, request);
    if (!origin) return void response.writeHead(400).end('The Host header is malformed.\n');

    if (isForApi(request)) {
      callers.set(request, { runtime, origin, clientAddress: address, response });
      return serveApi(request, response);
    }

    runtime.request.route = pageOf(request.url ?? '') ?? runtime.request.route;
    const { host, protocol } = new URL(origin);
    const { nonce, policy } = pagePolicy(settings, dev);
    // Next and next-auth trust these headers, so a client's own values must not reach them.
    Object.assign(request.headers, {
      'x-forwarded-host': host,
      'x-forwarded-proto': protocol.slice(0, -1),
      'x-portcullis-client-address': address,
      'x-portcullis-url': request.url?.startsWith('/') ? request.url : '/',
      'x-portcullis-nonce': nonce,
      // Next takes the nonce for its own scripts from here.
      'content-security-policy': policy,
    });
    response.setHeader('content-security-policy', policy);
    return withRequestRuntime(runtime, () => panel(request, response));
  };
}

/** At `/`, OpenStack's clients expect Neutron's versions and a browser expects the panel. */
function isForApi({ url = '', method, headers }: IncomingMessage): boolean {
  if (url !== '/') return API_PATH.test(url);
  return method === 'GET' && !headers.rsc && !headers.accept?.includes('text/html');
}

function originOf({ publicUrl }: Settings, { headers }: IncomingMessage): string | undefined {
  if (publicUrl) return publicUrl;
  const named = `http://${headers.host ?? 'localhost'}`;
  return URL.canParse(named) ? new URL(named).origin : undefined;
}

function addressOf({ trustedProxies }: Settings, { headers, socket }: IncomingMessage): string {
  const forwardedFor = headers['x-forwarded-for'] as string | undefined;
  return clientAddress(socket.remoteAddress ?? 'unknown', forwardedFor, trustedProxies ?? []);
}
